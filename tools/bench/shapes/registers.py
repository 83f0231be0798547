"""Indexed registers, long arithmetic and work across lanes."""

from bench.shapes.shape import (
    INDEXED_PAIR,
    LAST_VGPR,
    WAVE,
    divergent_if,
    divergent_nest,
    floats,
    kernel,
    repeat,
    shape,
)


def indexed_pairs(size: int) -> str:
    moves = "v_movreld_b32 v3, v2; v_movrels_b32 v2, v4"
    return repeat(size // 3, lambda i: f"s_add_u32 m0, s8, {i}", moves)


@shape(3000)
def movrel(size: int) -> str:
    return kernel(LAST_VGPR, indexed_pairs(size))


@shape(3000)
def movrel_wave(size: int) -> str:
    return kernel(WAVE, LAST_VGPR, indexed_pairs(size))


@shape(3000)
def scalar_movrel(size: int) -> str:
    moves = "s_movreld_b32 s20, s9; s_movrels_b32 s9, s21; v_xor_b32 v2, s9, v2"
    return kernel(repeat(size // 4, lambda i: f"s_add_u32 m0, s8, {i}", moves))


@shape(300)
def movrel_in_branches(size: int) -> str:
    return kernel(LAST_VGPR, repeat(size, lambda i: divergent_if(i, INDEXED_PAIR)))


@shape(12)
def movrel_in_nested_loops(size: int) -> str:
    return kernel(LAST_VGPR, divergent_nest(size, f"{INDEXED_PAIR}; v_xor_b32 v2, v3, v2"))


@shape(200)
def waterfalls(size: int) -> str:
    """LLVM's loop for a private array whose index differs between lanes."""
    loops = repeat(
        size,
        lambda i: f"s_mov_b64 s[20:21], exec; l{i}:; v_readfirstlane_b32 s22, v2",
        "v_cmp_eq_u32 vcc, s22, v2; s_and_saveexec_b64 vcc, vcc; s_mov_b32 m0, s22",
        "v_movreld_b32 v8, v2; v_movrels_b32 v3, v9; s_xor_b64 exec, exec, vcc",
        lambda i: f"s_cbranch_execnz l{i}; s_mov_b64 exec, s[20:21]; v_xor_b32 v2, v2, v3",
    )
    return kernel("v_mov_b32 v127, 0", loops)


@shape(3000)
def trig_preops(size: int) -> str:
    return kernel(repeat(size, "v_trig_preop_f64 v[2:3], v[2:3], v2"))


@shape(3000)
def wave_line(size: int) -> str:
    return kernel(WAVE, floats(size))


@shape(3000)
def wave_sines(size: int) -> str:
    return kernel(WAVE, repeat(size, "v_sin_f32 v2, v2"))


@shape(3000, flags="--without subgroups")
def wave_sines_on_1_lane(size: int) -> str:
    return wave_sines(size)


@shape(3000, arch="gfx1030")
def wave_bpermute(size: int) -> str:
    return kernel(repeat(size // 2, "ds_bpermute_b32 v3, v2, v2; v_xor_b32 v2, v3, v0"))


@shape(300, arch="gfx1030", flags="--host-subgroup 4")
def wave_bpermute_on_4_lanes(size: int) -> str:
    return wave_bpermute(size)


@shape(3000, arch="gfx1030")
def wave_permute(size: int) -> str:
    return kernel(repeat(size // 2, "ds_permute_b32 v3, v2, v2; v_xor_b32 v2, v3, v0"))


@shape(3000)
def lane_spills(size: int) -> str:
    return kernel(
        repeat(
            size // 4,
            lambda i: f"s_mul_i32 s8, s8, s9; v_writelane_b32 v3, s8, {i % 64}",
            lambda i: f"v_readlane_b32 s9, v3, {i * 7 % min(i + 1, 64)}; v_xor_b32 v2, s9, v2",
        )
    )
