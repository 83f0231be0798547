"""Lays a compiled program out in guest memory as RADV would, and writes its job file."""

import json
import math
import struct
from pathlib import Path
from typing import Any

from . import draw_state
from .bvh import Scene, build_scene
from .descriptor_words import STRIDES, buffer_words, image_words, sampler_words
from .formats import Format
from .inputs import FLOAT, Contents, Data, Element, Image, Sampler
from .program import Program
from .radv import Compiled, Gpu
from .radv_binary import Binary, UserData
from .reflect import Resource
from .source import describe_binding, describe_vertex_buffer, why_no_source

Json = dict[str, Any]


def to_bytes(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def halves(address: int) -> list[int]:
    return [address & 0xFFFFFFFF, address >> 32]


def in_hex(words: list[int]) -> list[str]:
    return [hex(word) for word in words]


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
        self.source: Json = {"bindings": [], "vertex_buffers": []}
        self.source["modules"] = [
            self.store(f"{stage}.spv", module.spirv) for stage, module in program.modules.items()
        ]
        self.sets = self.place_sets()
        self.push_address = self.place("push", program.push_constants)
        if "compute" not in program.modules:
            rings = draw_state.ring_table(self.reserve, self.gfx10)
            self.rings = halves(self.place("rings", to_bytes(rings)))
            self.stream_table = self.place_stream_buffers()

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

    def place_element(self, name: str, element: Element, written: bool) -> int:
        if isinstance(element, Sampler):
            return 0
        if isinstance(element, Scene):
            # A scene points into itself, so it is built for the place that it is about to get.
            built, top_level = build_scene(element, self.next_address["table"])
            return self.place(name, built) + top_level
        data = element.data if isinstance(element, Image) else element
        return self.place_data(name, data, written)

    def place_elements(self, resource: Resource, contents: Contents) -> list[tuple[Element, int]]:
        """What each of a binding's descriptors describes, and where that is."""
        if not isinstance(contents, tuple):
            address = self.place_element(resource.name, contents, resource.written)
            if not isinstance(contents, Data):
                return [(contents, address)]
            share = Data(b"\0", contents.format, contents.size // resource.count)
            return [(share, address + index * share.size) for index in range(resource.count)]
        placed = []
        addresses: dict[int, int] = {}
        for index, element in enumerate(contents):
            # An element that is repeated, and only read, is in memory once.
            if resource.written or id(element) not in addresses:
                name = f"{resource.name}.{index}"
                addresses[id(element)] = self.place_element(name, element, resource.written)
            placed.append((element, addresses[id(element)]))
        return placed

    def describe(self, resource: Resource, element: Element, address: int) -> list[int]:
        """Tells the source of one descriptor, and returns what RADV's set holds for it."""
        if isinstance(element, Scene):
            return halves(address | (0xFFFF << 48) * self.gfx10)
        self.source["bindings"].append(describe_binding(resource, element, address))
        if isinstance(element, Data):
            return buffer_words(address, element.size, self.gfx10)
        if isinstance(element, Sampler):
            return sampler_words(element)
        return image_words(resource, element, address, self.gfx10)

    def place_sets(self) -> dict[int, int]:
        sets: dict[int, bytearray] = {}
        for resource, contents in self.program.resources.items():
            table = sets.setdefault(resource.set, bytearray())
            first = self.compiled.offsets[resource.set, resource.binding]
            for index, placed in enumerate(self.place_elements(resource, contents)):
                table += bytes(first + index * STRIDES[resource.kind] - len(table))
                table += to_bytes(self.describe(resource, *placed))
        return {number: self.place(f"set{number}", bytes(table)) for number, table in sets.items()}

    def place_vertex_buffers(self, used: int) -> int:
        words = []
        for index, buffer in enumerate(self.program.draw.vertex_buffers):
            address = self.place(f"vertices{index}", buffer.data, "data")
            if used >> index & 1:
                records = len(buffer.data) // buffer.stride
                words += buffer_words(address, records, self.gfx10, buffer.stride)
            self.source["vertex_buffers"].append(describe_vertex_buffer(buffer, address))
        return self.place("vertex_table", to_bytes(words))

    def place_stream_buffers(self) -> int:
        buffers = self.program.draw.stream_buffers
        if not buffers:
            return 0
        addresses, self.source["stream_buffers"] = {}, []
        for binding in range(max(buffers) + 1):
            # The source's list has no gaps, so a binding that the shader skips gets a word.
            data = buffers.get(binding, Data(bytes(4), FLOAT))
            address = self.place_data(f"xfb_buffer{binding}", data, binding in buffers)
            self.source["stream_buffers"].append({"address": hex(address), "size": data.size})
            if binding in buffers:
                addresses[binding] = address
        return self.place("streams", to_bytes(draw_state.stream_table(addresses, self.gfx10)))

    @property
    def groups(self) -> list[int]:
        return [*self.program.groups, 1, 1][:3]

    def user_data(self, stage: str, binary: Binary) -> list[int]:
        words = [0] * binary.user_sgprs(self.gfx10)
        places = binary.user_data

        def put(place: tuple[int, int], values: list[int]) -> None:
            first, count = place
            if first >= 0:
                words[first : first + count] = [value & 0xFFFFFFFF for value in values[:count]]

        for number, address in self.sets.items():
            put(binary.sets[number], [address])
        if places[UserData.SET_TABLE][0] >= 0:
            pointers = [self.sets.get(number, 0) & 0xFFFFFFFF for number in range(32)]
            put(places[UserData.SET_TABLE], [self.place(f"{stage}_sets", to_bytes(pointers))])
        pushed = struct.unpack("<64I", self.program.push_constants.ljust(256, b"\0"))
        inline = [word for index, word in enumerate(pushed) if binary.inline_constants >> index & 1]
        put(places[UserData.INLINE_PUSH], inline)
        put(places[UserData.PUSH_POINTER], [self.push_address])
        if stage == "compute":
            if binary.scratch_bytes_per_wave:
                put(places[UserData.RINGS], draw_state.scratch_words(self.reserve(0)))
            grid = places[UserData.GRID]
            by_pointer = grid[1] == 2
            put(grid, halves(self.place_grid()) if by_pointer else self.groups)
            return words
        draw = self.program.draw
        if not self.has_system_addresses(stage):
            put(places[UserData.RINGS], self.rings)
        put(places[UserData.STREAM_BUFFERS], [self.stream_table])
        put(places[UserData.CULLING], [draw_state.culling_settings(draw)])
        put(places[UserData.VIEWPORT], draw_state.culling_viewport(draw))
        if stage == next(iter(self.compiled.stages)):
            table = self.place_vertex_buffers(binary.vertex_buffers_used)
            put(places[UserData.VERTEX_BUFFERS], [table])
            # The draw's number and its first instance may follow the base.
            put(places[UserData.BASE_VERTEX], [draw.base_vertex, 0, 0])
        return words

    def place_grid(self) -> int:
        return self.place("grid", to_bytes(self.groups), "data")

    def has_system_addresses(self, stage: str) -> bool:
        """Whether the address of the rings comes before the user SGPRs, not among them."""
        return self.gfx10 and draw_state.hardware_stage(stage, self.compiled) in ("HS", "GS")

    def stage_registers(self, stage: str, binary: Binary) -> dict[str, int]:
        if stage == "compute":
            values = [binary.rsrc1, binary.rsrc2, *([binary.rsrc3] if binary.rsrc3 else [])]
            return {f"COMPUTE_PGM_RSRC{number}": value for number, value in enumerate(values, 1)}
        registers = draw_state.program_registers(stage, self.compiled)
        if self.has_system_addresses(stage):
            unit = draw_state.hardware_stage(stage, self.compiled)
            for half, word in zip(("LO", "HI"), self.rings):
                registers[f"SPI_SHADER_USER_DATA_ADDR_{half}_{unit}"] = word
        return registers

    def shader(self, stage: str) -> Json:
        binary = self.compiled.stages[stage]
        return {
            "wave": binary.wave,
            "code": self.store(f"{stage}.code", binary.code),
            "code_address": hex(self.reserve(len(binary.code))),
            "scratch_bytes": binary.scratch_bytes_per_wave // binary.wave,
            "user_data": in_hex(self.user_data(stage, binary)),
            "registers": {name: hex(v) for name, v in self.stage_registers(stage, binary).items()},
        }

    def dispatch(self) -> Json:
        size = self.program.modules["compute"].workgroup_size
        shape = {"workgroup_size": size, "groups": self.groups}
        return {"stage": "compute", **self.shader("compute"), **shape}

    def target(self, name: str, element: Format, saved: bool = True) -> Json:
        width, *rest = self.program.draw.size
        # A picture shows the layers one below another.
        height = math.prod(rest)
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
        draw = self.program.draw
        registers = draw_state.shared_registers(draw, self.compiled, self.gfx10)
        job: Json = {
            "stage": "draw",
            **{stage: self.shader(stage) for stage in self.compiled.stages},
            "registers": {name: hex(value) for name, value in registers.items()},
            "topology": draw.topology,
            "count": len(draw.indices) or draw.vertices,
            "instances": draw.instances,
            "cull": draw.cull,
            "size": draw.size,
            "samples": draw.samples,
            "targets": [
                self.target(name, target.format)
                | {"format": target.format.amd_name, "clear": draw.clear}
                for name, target in draw.targets.items()
            ],
        }
        if draw.viewports:
            job["viewports"] = draw.viewports
        if draw.indices:
            element = Format(1, 16 if max(draw.indices) < 0xFFFF else 32, "uint")
            address = self.place("indices", element.encode(draw.indices), "data")
            job["indices"] = {"address": hex(address), "bits": element.bits}
        if draw.depth:
            job["depth"] = self.target("depth", FLOAT, not self.pictures) | {"clear": 1}
        if draw.patch_size:
            self.source["patch_size"] = draw.patch_size
        return job


def write_job(
    program: Program, compiled: Compiled, gpu: Gpu, folder: Path, pictures: bool = False
) -> None:
    """Writes job.json; source.json, which runs the GLSL itself, if the runner can; and
    results.json, which gives the format of each file that they save. With `pictures`, a draw saves
    its targets as PNGs."""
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
    if base_vertex := program.draw.base_vertex:
        source["base_vertex"] = base_vertex
    for name, contents in (("job", job), ("source", source), ("results", writer.results)):
        (folder / f"{name}.json").write_text(json.dumps(contents, indent=2) + "\n")
    if why_no_source(program):
        (folder / "source.json").unlink()
