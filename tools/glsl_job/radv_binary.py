"""Reads shaders out of RADV's pipeline cache, whose layout is private to Mesa 22.3.6 on x86-64."""

import struct
from enum import IntEnum

#: The cache's slots. A copy shader takes the compute shader's.
SLOTS = ("vertex", "hull", "domain", "geometry", "pixel", "compute")
PIPELINE_ORDER = ("compute", "vertex", "hull", "domain", "geometry", "copy", "pixel")


class UserData(IntEnum):
    """Which entry of `Binary.user_data` is which."""

    RINGS = 0
    PUSH_POINTER = 1
    INLINE_PUSH = 2
    SET_TABLE = 3
    STREAM_BUFFERS = 5
    CULLING = 7
    VIEWPORT = 8
    GRID = 11
    VERTEX_BUFFERS = 11
    BASE_VERTEX = 12


class Binary:
    """One stage's record. Merged code has the fields of both its stages."""

    def __init__(self, record: bytes) -> None:
        def word(offset: int) -> int:
            return int.from_bytes(record[offset : offset + 4], "little")

        self.is_copy = bool(record[8])
        self.scratch_bytes_per_wave, self.rsrc1, self.rsrc2, self.rsrc3 = map(
            word, range(48, 64, 4)
        )
        self.inline_constants = word(64) | word(68) << 32
        self.wave = record[83]
        self.ngg, self.culls = bool(record[192]), bool(record[194])
        # Where each kind of user data goes: the first user SGPR or -1, and how many.
        self.sets = [(first, n) for first, n in struct.iter_unpack("<bB", record[88:152])]
        self.user_data = [(first, n) for first, n in struct.iter_unpack("<bB", record[152:188])]
        self.vertex_buffers_used = word(436)

        # A hull shader's.
        self.patches_in_group, self.output_points, self.lds_blocks = word(204), word(816), word(820)
        # A domain shader's. Both numbers count from 1, in the order that GLSL lists them.
        self.domain, self.spacing = word(688), word(692)
        self.anticlockwise, self.point_mode = bool(record[696]), bool(record[697])

        #: In dwords, for each of transform feedback's buffers.
        self.stream_strides: tuple[int, ...] = struct.unpack_from("<4H", record, 1226)
        #: Four bits for each stream, which say which buffers it writes.
        self.stream_buffer_mask = word(1236)

        is_elf, size, statistics = word(0), word(1304), word(1320)
        self.code = record[1324 + statistics :][:size]
        if is_elf:
            # Imported here, so that only LLVM's code needs pyelftools.
            from .linking import link

            self.code = link(record[1312:][:size])

    def user_sgprs(self, has_high_bit: bool) -> int:
        return self.rsrc2 >> 1 & 31 | (self.rsrc2 >> 27 & has_high_bit) << 5


def read_cache(data: bytes) -> dict[str, Binary]:
    stages, start = {}, 232
    for slot, size in zip(SLOTS, struct.unpack_from("<6I", data, 52), strict=True):
        if size:
            binary = Binary(data[start : start + size])
            stages["copy" if binary.is_copy else slot] = binary
        start += size
    return {stage: stages[stage] for stage in PIPELINE_ORDER if stage in stages}
