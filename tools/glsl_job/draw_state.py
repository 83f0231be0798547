"""The registers, rings and settings that RADV gives a draw, with those of its command buffer."""

import struct
from collections.abc import Callable

from .program import CULL_MODES, TOPOLOGIES, Draw
from .radv import Compiled
from .radv_binary import Binary

#: Those that a job takes from the pipeline object.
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
    0xA1FF: "GE_MAX_OUTPUT_PER_SUBGROUP",
    0xA201: "DB_EQAA",
    0xA203: "DB_SHADER_CONTROL",
    0xA204: "PA_CL_CLIP_CNTL",
    0xA206: "PA_CL_VTE_CNTL",
    0xA207: "PA_CL_VS_OUT_CNTL",
    0xA290: "VGT_GS_MODE",
    0xA291: "VGT_GS_ONCHIP_CNTL",
    0xA293: "PA_SC_MODE_CNTL_1",
    0xA298: "VGT_GSVS_RING_OFFSET_1",
    0xA299: "VGT_GSVS_RING_OFFSET_2",
    0xA29A: "VGT_GSVS_RING_OFFSET_3",
    0xA29B: "VGT_GS_OUT_PRIM_TYPE",
    0xA2A1: "VGT_PRIMITIVEID_EN",
    0xA2AB: "VGT_ESGS_RING_ITEMSIZE",
    0xA2AC: "VGT_GSVS_RING_ITEMSIZE",
    0xA2CE: "VGT_GS_MAX_VERT_OUT",
    0xA2D3: "GE_NGG_SUBGRP_CNTL",
    0xA2D5: "VGT_SHADER_STAGES_EN",
    0xA2E4: "VGT_GS_INSTANCE_CNT",
    0xA2F8: "PA_SC_AA_CONFIG",
    **{0xA191 + index: f"SPI_PS_INPUT_CNTL_{index}" for index in range(32)},
}

#: Where each hardware stage has its RSRC1. RSRC2 follows.
RSRC1 = {"PS": 0x2C0A, "VS": 0x2C4A, "GS": 0x2C8A, "ES": 0x2CCA, "HS": 0x2D0A, "LS": 0x2D4A}

RING_BYTES = 1 << 22
# Fields of a V#'s second and last words.
SWIZZLE, ADD_LANE, FOUR_BYTE_ELEMENTS, INDEX_STRIDE_SHIFT = 1 << 31, 1 << 23, 1 << 19, 21


def float_bits(value: float) -> int:
    return int.from_bytes(struct.pack("<f", value), "little")


def hardware_stage(stage: str, compiled: Compiled) -> str:
    stages = compiled.stages
    if stage not in ("vertex", "domain"):
        return {"hull": "HS", "geometry": "GS", "copy": "VS", "pixel": "PS"}[stage]
    if stage == "vertex" and "hull" in stages:
        return "LS"
    return "ES" if "geometry" in stages else "GS" if stages[stage].ngg else "VS"


def program_registers(stage: str, compiled: Compiled) -> dict[str, int]:
    binary, unit = compiled.stages[stage], hardware_stage(stage, compiled)
    name = "SPI_SHADER_PGM_RSRC{}_{}".format
    # The pipeline adds to what the compiler chose, as with the LDS of a merged geometry shader.
    registers = {
        name(1, unit): compiled.registers[RSRC1[unit]],
        name(2, unit): compiled.registers.get(RSRC1[unit] + 1, binary.rsrc2),
    }
    if unit in ("LS", "HS"):
        # The size of their LDS is added at the draw, to the first of the two.
        blocks = compiled.stages["hull"].lds_blocks
        if local := compiled.stages.get("vertex"):
            registers[name(2, "LS")] = local.rsrc2 | blocks << 7
        else:
            registers[name(2, "HS")] |= blocks << 18
    return registers


def tessellator_parameters(domain: Binary, gfx10: bool) -> int:
    """VGT_TF_PARAM, with Vulkan's default origin for the domain."""
    kind = {1: 1, 2: 2, 3: 0}[domain.domain]
    partitioning = {1: 0, 2: 2, 3: 3}[domain.spacing]
    output = 0 if domain.point_mode else 1 if kind == 0 else 3 if domain.anticlockwise else 2
    distribution = 3 if gfx10 else 0
    return kind | partitioning << 2 | output << 5 | distribution << 17


def shared_registers(draw: Draw, compiled: Compiled, gfx10: bool) -> dict[str, int]:
    given, stages = compiled.registers, compiled.stages
    registers = {name: given[at] for at, name in CONTEXT_REGISTERS.items() if at in given}
    registers["VGT_PRIMITIVE_TYPE"] = TOPOLOGIES[draw.topology].amd_number
    if hull := stages.get("hull"):
        domain = stages.get("domain") or stages["geometry"]
        points = draw.patch_size << 8 | hull.output_points << 14
        registers["VGT_LS_HS_CONFIG"] = hull.patches_in_group | points
        registers["VGT_TF_PARAM"] = tessellator_parameters(domain, gfx10)
        registers["VGT_HOS_MAX_TESS_LEVEL"] = float_bits(64)
        registers["VGT_HOS_MIN_TESS_LEVEL"] = float_bits(0)
    if draw.stream_buffers:
        writer = list(stages.values())[-2]
        registers["VGT_STRMOUT_CONFIG"] = 0xF
        registers["VGT_STRMOUT_BUFFER_CONFIG"] = writer.stream_buffer_mask
        for binding, data in draw.stream_buffers.items():
            registers[f"VGT_STRMOUT_BUFFER_SIZE_{binding}"] = data.size // 4
            registers[f"VGT_STRMOUT_VTX_STRIDE_{binding}"] = writer.stream_strides[binding]
            registers[f"VGT_STRMOUT_BUFFER_OFFSET_{binding}"] = 0
    return registers


def scratch_words(address: int) -> list[int]:
    """The half of scratch memory's V# that the driver gives."""
    return [address, SWIZZLE]


def ring_table(reserve: Callable[[int], int], gfx10: bool) -> list[int]:
    """Scratch memory, each geometry ring as its two sides see it, the factors, and the patches."""
    unchecked, raw = (0x21016FAC, 0x31016FAC) if gfx10 else (0x27FAC, 0x27FAC)
    by_lane = unchecked | ADD_LANE | (0 if gfx10 else FOUR_BYTE_ELEMENTS)
    scratch, es_gs, gs_vs, factors, patches = (reserve(RING_BYTES) for _ in range(5))
    return [
        *(*scratch_words(scratch), 0, 0),
        *(es_gs, SWIZZLE, RING_BYTES, by_lane | 3 << INDEX_STRIDE_SHIFT),
        *(es_gs, 0, RING_BYTES, unchecked),
        *(gs_vs, 0, RING_BYTES, unchecked),
        # The geometry shader fills in the stride and the number of records.
        *(gs_vs, SWIZZLE, 0, by_lane | 1 << INDEX_STRIDE_SHIFT),
        *(factors, 0, RING_BYTES, raw),
        *(patches, 0, RING_BYTES, raw),
    ]


def stream_table(addresses: dict[int, int], gfx10: bool) -> list[int]:
    """These V#s have no bound: the hardware tells the shader how many vertices fit."""
    flags = 0x31016FAC if gfx10 else 0x20FAC
    return [
        word
        for binding in range(4)
        for word in (addresses.get(binding, 0), 0, 0xFFFFFFFF * (binding in addresses), flags)
    ]


def culling_settings(draw: Draw) -> int:
    """For an NGG shader. The top byte is the exponent of a sample's precision."""
    front_is_anticlockwise, small_primitives = 4, 8
    precision = (draw.samples.bit_length() - 1 - 8) & 0xFF
    return CULL_MODES.index(draw.cull) | front_is_anticlockwise | small_primitives | precision << 24


def culling_viewport(draw: Draw) -> list[int]:
    """The first viewport's scale and offset, in samples."""
    x, y, width, height = draw.viewports[0] if draw.viewports else (0, 0, *draw.size[:2])
    transform = (width / 2, height / 2, x + width / 2, y + height / 2)
    return [float_bits(value * draw.samples) for value in transform]
