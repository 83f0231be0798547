"""The machine code to compile."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from conformance import opencl, piglit, rocrand
from conformance.cache import cached
from conformance.driver import ROOT

#: With the host instructions that shadPS4 0aea6ef3 takes for the gfx700 code, built alone by clang
#: 19 at -O2: guest instructions (it needs some of them expanded) times the cost of each.
CORPUS = {
    "alu_50": 58 * 12_074,
    "alu_300": 375 * 8_310,
    "alu_3000": 3_443 * 7_662,
    "loops": 45 * 24_992,
    "lds_reduce": 72 * 12_203,
    "branch_300": 341 * 12_603,
    "branch_1000": 1_010 * 13_850,
    "branch_3000": 2_929 * 17_497,
}
PIGLIT_KERNELS = [
    ("pyrit-wpa-psk.cl", "opencl_pmk_kernel"),
    ("builtin/math/builtin-float-pow-1.0.generated.cl", "test_4_pow_float"),
    ("builtin/math/builtin-float-tan-1.0.generated.cl", "test_4_tan_float"),
]
ROCRAND_KERNELS = {
    "philox": rocrand.PHILOX_KERNEL,
    "mrg32k3a normal f64": r"generate_kernelId23mrg_normal_distribution",
    "mtgp32": r"generate_kernelILj256Ej20uniform_distributionIj",
}


@dataclass
class Input:
    name: str
    file: Path
    arch: str
    kernel: str = ""
    peer_cost: int = 0


def bare_code(tool: list[str], source: bytes) -> Path:
    """The .text section of what an LLVM tool makes of `source`."""

    def make(output: Path) -> None:
        subprocess.run([*tool, "-filetype=obj", "-o", output], input=source, check=True)
        subprocess.run(["llvm-objcopy-19", "-O", "binary", "-j", ".text", output], check=True)

    return cached("bench", ".bin", [opencl.clang_version(), *tool, source], make)


def corpus(arch: str) -> Iterator[Input]:
    tool = ["llc-19", "-O2", "-mtriple=amdgcn--", f"-mcpu={arch}", "-mattr=+wavefrontsize64"]
    for name, peer_cost in CORPUS.items():
        code = bare_code(tool, (ROOT / f"bench/corpus/{name}.ll").read_bytes())
        yield Input(name, code, arch, peer_cost=peer_cost if arch == "gfx700" else 0)


def real_kernels() -> Iterator[Input]:
    for file, kernel in PIGLIT_KERNELS:
        (source,) = (root / file for root in piglit.FOLDERS if (root / file).exists())
        code_object = opencl.build_kernels(source.read_bytes(), "gfx700")
        yield Input(f"piglit {kernel}", code_object, "gfx700", kernel)
    code = rocrand.extract_code_object()
    code_object = cached("bench", ".co", [code], lambda output: output.write_bytes(code))
    for name, pattern in ROCRAND_KERNELS.items():
        yield Input(
            f"rocRAND {name}", code_object, "gfx1030", rocrand.kernel_names(code, pattern)[0]
        )


def arithmetic(step: int) -> str:
    """Five instructions, none of them dead."""
    a, b, c = (1 + (step + shift) % 8 for shift in (0, 3, 7))
    return f"""
        v_xor_b32 v{a}, v{a}, v{c}
        v_mad_u32_u24 v{b}, v{a}, v{c}, v{b}
        v_cvt_f32_u32 v9, v{b}
        v_mul_f32 v9, {step}.5, v9
        v_add_i32 v{a}, vcc, v9, v{a}"""


def guarded(step: int, depth: int, body: str) -> str:
    """A divergent `if`."""
    saved = f"s[{10 + 2 * depth}:{11 + 2 * depth}]"
    return f"""
        v_cmp_lt_u32 vcc, v{1 + step % 8}, v{1 + (step + 1) % 8}
        s_and_saveexec_b64 {saved}, vcc
        s_cbranch_execz end_{step}
        {arithmetic(step)}
        buffer_store_dword v{1 + step % 8}, v0, s[4:7], 0 offen
        {body}
    end_{step}:
        s_or_b64 exec, exec, {saved}"""


def early_exit(step: int) -> str:
    """Lanes drop out, and the wave goes to the end if none is left."""
    return f"""{arithmetic(step)}
        v_cmpx_lt_u32 vcc, v{1 + step % 8}, v{1 + (step + 1) % 8}
        s_cbranch_execz end"""


def indexed_move(step: int) -> str:
    """The index could name any register, so each move becomes a choice among them all."""
    return f"""
        s_add_u32 m0, s8, {step}
        v_movreld_b32 v10, v1
        v_movrels_b32 v2, v12
        v_add_f32 v1, v1, v2"""


def generated(name: str, body: str) -> Input:
    text = f"""
        v_lshlrev_b32 v0, 5, v0
        buffer_load_dwordx4 v[1:4], v0, s[0:3], 0 offen
        buffer_load_dwordx4 v[5:8], v0, s[0:3], 0 offen offset:16
        {body}
        buffer_store_dwordx4 v[1:4], v0, s[4:7], 0 offen
        buffer_store_dwordx4 v[5:8], v0, s[4:7], 0 offen offset:16
        s_endpgm"""
    tool = ["llvm-mc-19", "-triple=amdgcn", "-mcpu=gfx700"]
    return Input(name, bare_code(tool, text.encode()), "gfx700")


def scaling() -> Iterator[Input]:
    for size in (300, 3000, 30000):
        yield generated(f"straight {size}", "".join(map(arithmetic, range(size // 5))))
    for size in (300, 3000, 30000):
        ifs = (guarded(step, 0, "") for step in range(size // 10))
        yield generated(f"ifs in a row {size}", "".join(ifs))
    # A branch reaches no further than 128 KiB.
    for size in (300, 3000, 20000):
        exits = "".join(map(early_exit, range(size // 7)))
        yield generated(f"early exits {size}", f"{exits}\nend: s_mov_b64 exec, -1")
    for size in (300, 3000):
        yield generated(f"indexed moves {size}", "".join(map(indexed_move, range(size // 4))))
    # Each level takes two SGPRs.
    for depth in (5, 15, 45):
        body = ""
        for level in reversed(range(depth)):
            body = guarded(level, level, body)
        yield generated(f"ifs {depth} deep", body)
