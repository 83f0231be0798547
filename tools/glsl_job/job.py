"""Lays a compiled program out in guest memory as RADV would, and writes its job file."""

import json
import struct
from pathlib import Path
from typing import Any

from conformance import descriptors

from .formats import Format
from .inputs import FLOAT, Data, Image, Sampler
from .program import Program
from .radv import Binary, Compiled, Gpu
from .reflect import Resource
from .source import describe_binding, describe_vertex_buffer

Json = dict[str, Any]

# Which entry of `Binary.user_data` is which.
RINGS, PUSH_POINTER, INLINE_PUSH, SET_TABLE, GRID_OR_VERTEX_BUFFERS = 0, 1, 2, 3, 11
BASE_VERTEX = 12

CONTEXT_REGISTERS = {
    0xA08F: "CB_SHADER_MASK",
    0xA1B1: "SPI_VS_OUT_CONFIG",
    0xA1B3: "SPI_PS_INPUT_ENA",
    0xA1B4: "SPI_PS_INPUT_ADDR",
    0xA1B6: "SPI_PS_IN_CONTROL",
    0xA1B8: "SPI_BARYC_CNTL",
    0xA1C3: "SPI_SHADER_POS_FORMAT",
    0xA1C4: "SPI_SHADER_Z_FORMAT",
    0xA1C5: "SPI_SHADER_COL_FORMAT",
    0xA1E0: "CB_BLEND0_CONTROL",
    0xA201: "DB_EQAA",
    0xA203: "DB_SHADER_CONTROL",
    0xA204: "PA_CL_CLIP_CNTL",
    0xA206: "PA_CL_VTE_CNTL",
    0xA207: "PA_CL_VS_OUT_CNTL",
    0xA293: "PA_SC_MODE_CNTL_1",
    0xA29B: "VGT_GS_OUT_PRIM_TYPE",
    0xA2A1: "VGT_PRIMITIVEID_EN",
    0xA2AB: "VGT_ESGS_RING_ITEMSIZE",
    0xA2D5: "VGT_SHADER_STAGES_EN",
    0xA2F8: "PA_SC_AA_CONFIG",
    **{0xA191 + index: f"SPI_PS_INPUT_CNTL_{index}" for index in range(32)},
}


def to_bytes(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def in_hex(words: list[int]) -> list[str]:
    return [hex(word) for word in words]


def sampler_words(sampler: Sampler) -> list[int]:
    mode = {"repeat": "wrap"}.get(sampler.wrap, sampler.wrap)
    linear = sampler.filter == "linear"
    return descriptors.Sampler(
        linear=linear,
        mip="linear" if linear else "point",
        address=(mode, mode, mode),
        compare="lequal" if sampler.shadow else "never",
        truncates=not linear,
    ).words()


class JobWriter:
    def __init__(
        self, program: Program, compiled: Compiled, gpu: Gpu, folder: Path, pictures: bool
    ) -> None:
        self.pictures = pictures
        self.program, self.compiled, self.gpu, self.folder = program, compiled, gpu, folder
        self.gfx10 = gpu.arch != "gfx700"
        self.memory: list[Json] = []
        # RADV's tables have 32-bit pointers, whose high half is compiled into the code.
        self.next_address = {"data": 0x1000000, "table": 0x10000 + (0x8000 << 32) * self.gfx10}
        #: The format of each file that the job saves.
        self.results: dict[str, str] = {}
        #: What the GLSL's own SPIR-V needs in order to run on the same memory.
        self.source: Json = {"modules": [], "bindings": [], "vertex_buffers": []}
        self.sets = self.place_sets()
        self.push_address = self.place("push", program.push_constants)

    def reserve(self, size: int, region: str = "data") -> int:
        address = self.next_address[region]
        self.next_address[region] += (size // 0x10000 + 1) * 0x10000
        return address

    def store(self, name: str, contents: bytes) -> str:
        (self.folder / name).write_bytes(contents)
        return name

    def place(self, name: str, contents: bytes, region: str = "table") -> int:
        if not contents:
            return 0
        address = self.reserve(len(contents), region)
        self.memory.append({"address": hex(address), "file": self.store(f"{name}.bin", contents)})
        return address

    def place_data(self, name: str, data: Data, saved: bool) -> int:
        address = self.reserve(data.size)
        entry: Json = {"address": hex(address), "size": data.size}
        if any(data.block):
            entry["file"] = self.store(f"{name}.bin", data.block)
            entry |= {"repeat": True} if data.repeats > 1 else {}
        if saved:
            entry["save"] = f"{name}.out"
            self.results[entry["save"]] = data.format.amd_name
        self.memory.append(entry)
        return address

    def buffer_words(self, address: int, records: int, stride: int = 0) -> list[int]:
        gfx10_flags = 0x11016FAC if stride else 0x31016FAC
        return [address, stride << 16, records, gfx10_flags if self.gfx10 else 0x27FAC]

    def image_words(self, resource: Resource, image: Image, address: int) -> list[int]:
        width, height, third = image.size
        channels = image.data.format.channels
        shape = "cube" if "cube" in resource.shape else resource.shape.replace("_", "")
        stores_to_cube = shape == "cube" and resource.kind == "STORAGE_IMAGE"
        return descriptors.Image(
            address=address,
            width=width,
            height=height,
            depth=third if shape == "3d" else 1,
            layers=1 if shape == "3d" else third,
            type="2darray" if stores_to_cube else shape,
            format=image.data.format.amd_name,
            swizzle="xyzw"[:channels] + "0001"[channels:],
            levels=image.levels,
        ).words(self.gfx10)

    def describe(self, resource: Resource, contents: Data | Image | Sampler) -> list[int]:
        """Places a resource, and returns what its descriptor set holds for it."""
        data = contents.data if isinstance(contents, Image) else contents
        address = (
            self.place_data(resource.name, data, resource.written) if isinstance(data, Data) else 0
        )
        binding = describe_binding(resource, contents, address)
        if isinstance(contents, Data):
            size = contents.size // resource.count
            starts = [address + element * size for element in range(resource.count)]
            self.source["bindings"] += [
                binding | {"address": hex(at), "size": size} for at in starts
            ]
            return [word for at in starts for word in self.buffer_words(at, size)]
        self.source["bindings"].append(binding)
        if isinstance(contents, Sampler):
            return sampler_words(contents)
        words = self.image_words(resource, contents, address)
        combined = resource.kind == "COMBINED_IMAGE_SAMPLER"
        return words + [0] * 12 + sampler_words(contents.sampler) if combined else words

    def place_sets(self) -> dict[int, int]:
        sets: dict[int, bytes] = {}
        for resource, contents in self.program.resources.items():
            offset = self.compiled.offsets[resource.set, resource.binding]
            before = sets.get(resource.set, b"").ljust(offset, b"\0")
            sets[resource.set] = before + to_bytes(self.describe(resource, contents))
        return {number: self.place(f"set{number}", contents) for number, contents in sets.items()}

    def place_vertex_buffers(self, used: int) -> int:
        words = []
        for index, buffer in enumerate(self.program.vertex_buffers):
            address = self.place(f"vertices{index}", buffer.data, "data")
            if used >> index & 1:
                words += self.buffer_words(
                    address, len(buffer.data) // buffer.stride, buffer.stride
                )
            self.source["vertex_buffers"].append(describe_vertex_buffer(buffer, address))
        return self.place("vertex_table", to_bytes(words))

    @property
    def groups(self) -> list[int]:
        return [*self.program.get("groups", (1,)), 1, 1][:3]

    def scratch_pointer(self, stage: str) -> list[int]:
        """The start of scratch memory's V#, or in a graphics stage the address of that."""
        swizzled = [self.reserve(0), 1 << 31]
        if stage == "compute":
            return swizzled
        table = self.place(f"{stage}_rings", to_bytes([*swizzled, 0, 0]))
        return [table & 0xFFFFFFFF, table >> 32]

    def user_data(self, stage: str, binary: Binary) -> list[int]:
        words = [0] * (binary.rsrc2 >> 1 & 31)

        def put(place: tuple[int, int], values: list[int]) -> None:
            first, count = place
            if first >= 0:
                words[first : first + count] = [value & 0xFFFFFFFF for value in values[:count]]

        if binary.scratch_bytes_per_wave and not binary.ngg:
            put(binary.user_data[RINGS], self.scratch_pointer(stage))
        for number, address in self.sets.items():
            put(binary.sets[number], [address])
        if binary.user_data[SET_TABLE][0] >= 0:
            pointers = [self.sets.get(number, 0) & 0xFFFFFFFF for number in range(32)]
            put(binary.user_data[SET_TABLE], [self.place(f"{stage}_sets", to_bytes(pointers))])
        pushed = struct.unpack("<64I", self.program.push_constants.ljust(256, b"\0"))
        inline = [word for index, word in enumerate(pushed) if binary.inline_constants >> index & 1]
        put(binary.user_data[INLINE_PUSH], inline)
        put(binary.user_data[PUSH_POINTER], [self.push_address])
        last = binary.user_data[GRID_OR_VERTEX_BUFFERS]
        if stage == "vertex":
            put(last, [self.place_vertex_buffers(binary.vertex_buffers_used)])
            # The draw's number and its first instance may follow the base.
            bases = binary.user_data[BASE_VERTEX]
            put(bases, [self.program.get("base_vertex", 0), 0, 0][: bases[1]])
        elif last[1] == 2:
            put(last, [self.place("grid", to_bytes(self.groups), "data"), 0])
        else:
            put(last, self.groups)
        return words

    def shader(self, stage: str) -> Json:
        binary = self.compiled.stages[stage]
        suffix = {"vertex": "GS" if binary.ngg else "VS", "pixel": "PS"}.get(stage)
        name = f"SPI_SHADER_PGM_RSRC{{}}_{suffix}" if suffix else "COMPUTE_PGM_RSRC{}"
        self.source["modules"].append(self.store(f"{stage}.spv", self.program.modules[stage].spirv))
        registers = {name.format(1): hex(binary.rsrc1), name.format(2): hex(binary.rsrc2)}
        if stage == "compute" and binary.rsrc3:
            registers[name.format(3)] = hex(binary.rsrc3)
        if binary.scratch_bytes_per_wave and binary.ngg:
            for half, word in zip(("LO", "HI"), self.scratch_pointer(stage)):
                registers[f"SPI_SHADER_USER_DATA_ADDR_{half}_GS"] = hex(word)
        return {
            "wave": binary.wave,
            "code": self.store(f"{stage}.code", binary.code),
            "code_address": hex(self.reserve(len(binary.code))),
            "scratch_bytes": binary.scratch_bytes_per_wave // binary.wave,
            "user_data": in_hex(self.user_data(stage, binary)),
            "registers": registers,
        }

    def dispatch(self) -> Json:
        size = self.program.modules["compute"].workgroup_size
        shape = {"workgroup_size": size, "groups": self.groups}
        return {"stage": "compute", **self.shader("compute"), **shape}

    def target(self, name: str, element: Format, saved: bool = True) -> Json:
        width, height = self.program.size
        data = Data(bytes(element.size), element, width * height)
        address = self.place_data(name, data, saved)
        if self.pictures and saved:
            self.memory[-1]["image"] = {
                "width": width,
                "height": height,
                "format": element.amd_name,
            }
            self.memory[-1]["save"] = f"{name}.png"
        return {"address": hex(address)}

    def draw(self) -> Json:
        program, indices = self.program, self.program.mesh.indices
        registers = self.compiled.context_registers.items()
        job: Json = {
            "stage": "draw",
            "vertex": self.shader("vertex"),
            "pixel": self.shader("pixel"),
            "registers": {
                CONTEXT_REGISTERS[at]: hex(v) for at, v in registers if at in CONTEXT_REGISTERS
            },
            "count": len(indices) or program.vertex_count,
            "instances": program.get("instances", 1),
            "size": program.size,
            "samples": program.get("samples", 1),
            "targets": [
                self.target(name, target.format)
                | {"format": target.format.amd_name, "clear": program.get("clear", (0, 0, 0, 0))}
                for name, target in program.targets.items()
            ],
        }
        if indices:
            address = self.place("indices", struct.pack(f"<{len(indices)}H", *indices), "data")
            job["indices"] = {"address": hex(address), "bits": 16}
        if program.has_depth:
            job["depth"] = self.target("depth", FLOAT, not self.pictures) | {"clear": 1}
        return job


def write_job(
    program: Program, compiled: Compiled, gpu: Gpu, folder: Path, pictures: bool = False
) -> None:
    """Writes job.json; source.json, which runs the GLSL itself; and results.json, which gives the
    format of each file that they save. With `pictures`, a draw saves its targets as PNGs."""
    folder.mkdir(parents=True, exist_ok=True)
    writer = JobWriter(program, compiled, gpu, folder, pictures)
    work = writer.dispatch() if "compute" in program.modules else writer.draw()
    job = {"version": 1, "arch": gpu.arch, **work, "memory": writer.memory}
    pushed = in_hex([word for (word,) in struct.iter_unpack("<I", program.push_constants)])
    source = job | {
        "memory": [
            r | {"save": "source." + r["save"]} if "save" in r else r for r in writer.memory
        ],
        "source": writer.source | {"push_constants": pushed},
    }
    # RADV's code adds the base itself, so only the source's draw is told of it.
    if base_vertex := program.get("base_vertex", 0):
        source["base_vertex"] = base_vertex
    for name, contents in (("job", job), ("source", source), ("results", writer.results)):
        (folder / f"{name}.json").write_text(json.dumps(contents, indent=2) + "\n")
