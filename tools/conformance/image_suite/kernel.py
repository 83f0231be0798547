"""Writes a test's guest code as LLVM IR, so that LLVM decides which register holds what."""

import re
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LANES = 64
#: What an output keeps in a lane that EXEC leaves out.
UNTOUCHED = 0x7E57AB1E
#: The bytes between one descriptor pair and the next; the S# follows the T#.
ENTRY_BYTES = 96
RAW_BUFFER_WORD = {False: 0x00027FAC, True: 0x31016FAC}

USER_DATA = "ptr addrspace(4) inreg %table, <4 x i32> inreg %in, <4 x i32> inreg %out"
COMPUTE_HEAD = f"define amdgpu_cs void @NAME({USER_DATA}, <3 x i32> inreg %group, i32 %lane) {{"
#: For SPI_PS_INPUT_ADDR: one pair of barycentrics, which the hardware insists on, then x and y.
PIXEL_INPUTS = 0x302
# Each quad in the top left 32 by 2 pixels takes four lanes in a row. Other pixels read zeroes.
PIXEL_HEAD = f"""define amdgpu_ps void @NAME({USER_DATA}, i32 inreg %primitives,
    <2 x float> %i0, <2 x float> %i1, <2 x float> %i2, <3 x float> %i3, <2 x float> %i4,
    <2 x float> %i5, <2 x float> %i6, float %i7, float %fx, float %fy)
    "InitialPSInputAddr"="{PIXEL_INPUTS}" {{
  %x = fptoui float %fx to i32
  %y = fptoui float %fy to i32
  %even = and i32 %x, -2
  %row = shl i32 %y, 1
  %skipped = add i32 %even, %row
  %place = add i32 %skipped, %x
  %left = icmp ult i32 %x, 32
  %top = icmp ult i32 %y, 2
  %inside = and i1 %left, %top
  %lane = select i1 %inside, i32 %place, i32 100000"""
HALF_SCREEN_VERTEX = """define amdgpu_vs void @NAME(i32 %vertex) {
  %right = icmp eq i32 %vertex, 1
  %down = icmp eq i32 %vertex, 2
  %x = select i1 %right, float 1.0, float -1.0
  %y = select i1 %down, float 1.0, float -1.0
  call void @llvm.amdgcn.exp(i32 12, i32 15, float %x, float %y, float 0.0, float 1.0, i1 1, i1 0)
  ret void
}"""


@dataclass(frozen=True)
class Target:
    arch: str
    wave: int

    @property
    def gfx10(self) -> bool:
        return self.arch != "gfx700"

    def __str__(self) -> str:
        return f"{self.arch}-w{self.wave}"


GFX7 = Target("gfx700", 64)
GFX10 = (Target("gfx1030", 32), Target("gfx1013", 64))


def float_bits(value: float) -> int:
    return int.from_bytes(struct.pack("<f", value), "little")


def vector_type(element: str, count: int) -> str:
    return element if count == 1 else f"<{count} x {element}>"


class Kernel:
    """A workgroup, or two rows of pixels. Each enabled lane reads inputs and writes four dwords.

    A value is LLVM's text for an operand, type included.
    """

    def __init__(self, enabled: Sequence[bool], pixel: bool = False) -> None:
        self.pixel = pixel
        self.enabled = enabled
        self.columns: list[list[int]] = []
        #: Regular expressions and their replacements, for instructions that LLVM never makes.
        self.patches: list[tuple[str, str]] = []
        self.lines: list[str] = []
        self._values = 0
        skip = self.let("i1", f"icmp eq {self.input('i32', enabled)}, 0")
        self.lines += [f"br {skip}, label %done, label %body", "body:"]

    def let(self, type_: str, expression: str) -> str:
        self._values += 1
        self.lines.append(f"%v{self._values} = {expression}")
        return f"{type_} %v{self._values}"

    def op(self, name: str, first: str, second: object) -> str:
        """An instruction whose two operands and result share a type."""
        return self.let(first.rpartition(" ")[0], f"{name} {first}, {str(second).split()[-1]}")

    def cast(self, name: str, value: str, type_: str) -> str:
        return self.let(type_, f"{name} {value} to {type_}")

    def call(self, type_: str, name: str, *operands: str) -> str:
        expression = f"call {type_} @llvm.amdgcn.{name}({', '.join(operands)})"
        if type_ != "void":
            return self.let(type_, expression)
        self.lines.append(expression)
        return ""

    def read_image(self, element: str, count: int, name: str, *operands: str) -> None:
        """Outputs what an intrinsic gives. They all give floats, whatever the bits mean."""
        given = {"i16": "half", "i32": "float"}.get(element, element)
        result = self.call(vector_type(given, count), name, *operands)
        self.output(self.cast("bitcast", result, vector_type(element, count)))

    def input(self, type_: str, column: Sequence[float]) -> str:
        """A float, half, i32 or i16 with a value for each lane."""
        floating = type_ in ("float", "half")
        start = f"i32 {len(self.columns) * LANES * 4}"
        self.columns.append([float_bits(v) if floating else int(v) % 2**32 for v in column])
        place = self.let("i32", "shl i32 %lane, 2")
        wide = "float" if floating else "i32"
        return self.narrowed(
            self.call(wide, "raw.buffer.load", "<4 x i32> %in", place, start, "i32 0"), type_
        )

    def narrowed(self, value: str, type_: str) -> str:
        if type_ in ("half", "i16"):
            return self.cast("fptrunc" if type_ == "half" else "trunc", value, type_)
        return value

    def vector(self, values: Sequence[str]) -> str:
        if len(values) == 1:
            return values[0]
        type_ = f"<{len(values)} x {values[0].split()[0]}>"
        result = f"{type_} poison"
        for i, value in enumerate(values):
            result = self.let(type_, f"insertelement {result}, {value}, i32 {i}")
        return result

    def descriptors(self, entry: str = "i32 0") -> tuple[str, str]:
        """The T# and S# of one entry of the table."""
        offset = self.cast("zext", self.op("mul", entry, ENTRY_BYTES), "i64")
        image = self.let("ptr addrspace(4)", f"getelementptr i8, ptr addrspace(4) %table, {offset}")
        sampler = self.let("ptr addrspace(4)", f"getelementptr i8, {image}, i64 32")
        return (
            self.let("<8 x i32>", f"load <8 x i32>, {image}, align 16, !invariant.load !0"),
            self.let("<4 x i32>", f"load <4 x i32>, {sampler}, align 16, !invariant.load !0"),
        )

    def output(self, result: str, first: int = 0) -> None:
        """Widens each element to a dword, and stores them from the lane's dword `first` on."""
        values = [result]
        if match := re.match(r"<(\d) x (\w+)>", result):
            values = [
                self.let(match[2], f"extractelement {result}, i32 {i}")
                for i in range(int(match[1]))
            ]
        place = self.let("i32", "shl i32 %lane, 4")
        for i, value in enumerate(values, first):
            if value.startswith(("half", "i16")):
                value = self.cast(
                    *(("fpext", value, "float") if value[0] == "h" else ("zext", value, "i32"))
                )
            self.call(
                "void", "raw.buffer.store", value, "<4 x i32> %out", place, f"i32 {4 * i}", "i32 0"
            )

    def text(self, name: str) -> str:
        head = (PIXEL_HEAD if self.pixel else COMPUTE_HEAD).replace("NAME", name)
        return "\n".join([head, *self.lines, "br label %done", "done:", "ret void", "}"])


class HalfScreenVertex(Kernel):
    def text(self, name: str) -> str:
        return HALF_SCREEN_VERTEX.replace("NAME", name)


def compile_kernels(kernels: Sequence[Kernel], target: Target) -> list[tuple[bytes, set[str]]]:
    """Each kernel's code, and the image mnemonics in it. One run of each tool serves them all."""
    flags = [f"-mcpu={target.arch}", f"-mattr=+wavefrontsize{target.wave}"]
    module = "\n".join(kernel.text(f"k{i}") for i, kernel in enumerate(kernels)) + "\n!0 = !{}\n"
    assembly = run_tool(["llc-19", "-mtriple=amdgcn--", "-O2", *flags], module)
    bodies = re.findall(r"^k\d+:.*?\n(.*?)^\.Lfunc_end", assembly, re.MULTILINE | re.DOTALL)

    source, mnemonics = [".text"], []
    for i, (kernel, body) in enumerate(zip(kernels, bodies, strict=True)):
        for pattern, replacement in kernel.patches:
            body, count = re.subn(pattern, replacement, body)
            if count == 0:
                raise ValueError(f"{pattern} is not in\n{body}")
        mnemonics.append(set(re.findall(r"\bimage_\w+", body)))
        source += [f".long .Lend{i} - .Lstart{i}", f".Lstart{i}:", body, f".Lend{i}:"]
    with tempfile.TemporaryDirectory() as folder:
        elf, raw = f"{folder}/all.o", f"{folder}/all.bin"
        run_tool(
            ["llvm-mc-19", "-triple=amdgcn--", *flags, "-filetype=obj", "-o", elf],
            "\n".join(source),
        )
        run_tool(["llvm-objcopy-19", "-O", "binary", "--only-section=.text", elf, raw])
        rest = memoryview(Path(raw).read_bytes())

    compiled = []
    for names in mnemonics:
        end = 4 + int.from_bytes(rest[:4], "little")
        compiled.append((bytes(rest[4:end]), names))
        rest = rest[end:]
    return compiled


def run_tool(command: list[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]}: {done.stderr[:2000]}")
    return done.stdout
