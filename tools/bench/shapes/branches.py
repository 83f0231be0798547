"""Branches and loops."""

from bench.shapes.shape import (
    STORE,
    WORK,
    divergent_if,
    divergent_nest,
    floats,
    kernel,
    lines,
    repeat,
    shape,
    with_live_vgprs,
)


def jump_if(number: int, label: str) -> str:
    return f"s_cmp_eq_u32 s8, {number}; s_cbranch_scc1 {label}"


def carried(count: int) -> str:
    chain = repeat(count, lambda i: f"v_mul_u32_u24 v{3 + i}, v{2 + i}, v{3 + i}")
    return lines(chain, f"v_xor_b32 v2, v{2 + count}, v2")


def two_entry_loops(count: int) -> str:
    return repeat(
        count,
        lambda i: f"{jump_if(i, f'b{i}')}; x{i}:; {WORK}; b{i}:",
        lambda i: f"s_add_u32 s9, s9, 1; s_cmp_lt_u32 s9, s10; s_cbranch_scc1 x{i}",
    )


@shape(3000)
def line(size: int) -> str:
    return kernel(floats(size))


@shape(3000)
def salu_nops(size: int) -> str:
    return kernel(repeat(size, "s_nop 0"))


@shape(3000)
def early_exits(size: int) -> str:
    return kernel(
        repeat(
            size // 6,
            lambda i: f"v_cmp_ne_u32 vcc, {i + 100}, v2; s_and_b64 exec, exec, vcc",
            lambda i: f"s_cbranch_execnz c{i}; s_endpgm; c{i}:; {WORK}; {STORE}",
        )
    )


@shape(200)
def exits_to_end(size: int) -> str:
    exits = repeat(size, lambda i: f"v_cmpx_ne_u32 vcc, {i + 100}, v2", "s_cbranch_execz end", WORK)
    return kernel(exits, STORE, "end:; s_endpgm")


@shape(200)
def scalar_exits_live(size: int) -> str:
    exits = repeat(
        size,
        lambda i: jump_if(i, "end"),
        lambda i: f"v_mul_u32_u24 v{10 + i % 200}, v2, v{10 + (i + 1) % 200}",
    )
    return kernel(with_live_vgprs(10, exits, "end:"))


@shape(200)
def crossing_branches(size: int) -> str:
    return kernel(
        repeat(size, lambda i: jump_if(i, f"t{i}")), repeat(size, lambda i: f"t{i}:", WORK)
    )


@shape(3000)
def sliding_branches(size: int) -> str:
    """Each branch jumps over the next 16."""
    count = size // 3
    steps = repeat(count, lambda i: f"t{i}:; {jump_if(i, f't{min(count, i + 16)}')}", WORK)
    return kernel(steps, f"t{count}:")


@shape(3000)
def wide_sliding_branches(size: int) -> str:
    """Each branch jumps over the next 2,000."""
    count = size // 3
    steps = repeat(
        count,
        lambda i: f"t{i}:; {jump_if(i, f't{min(count, i + 2000)}')}",
        lambda i: f"v_mul_u32_u24 v{3 + i % 200}, v2, v{3 + (i + 1) % 200}",
    )
    return kernel(with_live_vgprs(3, steps, f"t{count}:"))


@shape(200)
def nested_ifs(size: int) -> str:
    return kernel(
        repeat(
            size,
            lambda i: f"s_bitcmp1_b32 s{8 + i % 8}, {i // 8 % 32}; {jump_if(i, f't{i}')}",
            WORK,
        ),
        repeat(size, lambda i: f"t{size - 1 - i}:; v_xor_b32 v2, {i}, v2"),
    )


@shape(200)
def else_if_chain(size: int) -> str:
    arms = repeat(
        size,
        lambda i: f"s_cmp_eq_u32 s8, {i}; s_cbranch_scc0 t{i}",
        lambda i: f"v_mul_u32_u24 v2, {i + 3}, v2; s_branch end; t{i}:",
    )
    return kernel(arms, "end:")


@shape(3000)
def divergent_ifs(size: int) -> str:
    return kernel(repeat(size // 5, lambda i: divergent_if(i, WORK)))


@shape(1400, job={"stage": "pixel"})
def pixel_discards(size: int) -> str:
    discards = repeat(
        size // 7,
        "image_sample v2, v[2:3], s[0:7], s[8:11] dmask:1",
        lambda i: f"v_cmp_gt_f32 vcc, 0.{i + 1}, v2; s_andn2_b64 s[20:21], s[20:21], vcc",
        lambda i: f"s_cbranch_scc1 c{i}; s_branch dead; c{i}:",
        "s_wqm_b64 vcc, s[20:21]; s_and_b64 exec, exec, vcc",
    )
    return lines(
        "s_mov_b64 s[20:21], exec; s_wqm_b64 exec, exec",
        "v_interp_p1_f32 v2, v0, attr0.x; v_interp_p2_f32 v2, v1, attr0.x",
        discards,
        "s_and_b64 exec, exec, s[20:21]; exp mrt0 v2, v2, v2, v2 done vm; s_endpgm",
        "dead:; s_mov_b64 exec, 0; exp null off, off, off, off done vm; s_endpgm",
    )


@shape(12)
def nested_loops(size: int) -> str:
    return kernel(
        repeat(size, lambda i: f"l{i}:; s_mul_i32 s8, s8, 3"),
        carried(200),
        repeat(
            size,
            lambda i: f"s_add_u32 s8, s8, 1; s_cmp_lt_u32 s8, {size + 99 - i}",
            lambda i: f"s_cbranch_scc1 l{size - 1 - i}",
        ),
    )


@shape(12)
def nested_divergent_loops(size: int) -> str:
    return kernel(divergent_nest(size, carried(20)))


@shape(5)
def deep_loops_in_a_row(size: int) -> str:
    return kernel(repeat(size, lambda i: divergent_nest(38, carried(200), f"l{i}_")))


@shape(3000)
def loops_in_a_row(size: int) -> str:
    return kernel(
        repeat(
            size // 6,
            lambda i: f"s_mov_b64 s[20:21], exec; l{i}:; {WORK}; v_cmp_lt_u32 vcc, {i}, v2",
            lambda i: f"s_and_b64 exec, exec, vcc; s_cbranch_execnz l{i}; s_mov_b64 exec, s[20:21]",
        )
    )


@shape(1200)
def loop_breaks(size: int) -> str:
    breaks = repeat(
        size // 6,
        lambda i: f"{WORK}; v_xor_b32 v{3 + i % 20}, v2, v{3 + i % 20}; v_cmp_ne_u32 vcc, {i}, v2",
        "s_and_b64 exec, exec, vcc; s_cbranch_execz out",
        lambda i: f"v_xor_b32 v2, v2, v{3 + (i + 1) % 20}",
    )
    return kernel(
        "s_mov_b64 s[20:21], exec; l:",
        breaks,
        "s_branch l; out:; s_mov_b64 exec, s[20:21]",
        repeat(20, lambda i: f"v_xor_b32 v2, v2, v{3 + i}"),
    )


@shape(12)
def irreducible(size: int) -> str:
    return kernel(two_entry_loops(size))


@shape(3000)
def irreducible_then_line(size: int) -> str:
    return kernel(two_entry_loops(120), repeat(size // 5, lambda i: divergent_if(i, WORK)))


@shape(100)
def state_machine(size: int) -> str:
    """Blocks that jump to one another at random."""
    return kernel(
        repeat(
            size,
            lambda i: f"b{i}:; {WORK}; s_mul_i32 s8, s8, 5; s_cmp_lt_u32 s8, s9",
            lambda i: f"s_cbranch_scc1 b{(i * 7919 + 13) % size}",
        )
    )


@shape(3000)
def mask_algebra(size: int) -> str:
    """Masks that are combined from ever more compares."""
    steps = repeat(
        size // 5,
        lambda i: f"v_cmp_lt_u32 vcc, {i}, v2; {WORK}; s_xor_b64 s[20:21], s[20:21], vcc",
        "s_and_b64 vcc, vcc, s[22:23]; s_xor_b64 s[22:23], s[20:21], vcc",
    )
    return kernel(
        "s_mov_b64 s[20:21], 0; s_mov_b64 s[22:23], exec", steps, "s_and_b64 exec, exec, s[22:23]"
    )


@shape(3000)
def layers(size: int) -> str:
    """One VGPR that is written under ever new masks."""
    writes = repeat(
        size // 3,
        lambda i: f"v_cmpx_eq_u32 vcc, {i}, v2; v_mov_b32 v3, {i + 1}; s_mov_b64 exec, s[20:21]",
    )
    return kernel("s_mov_b64 s[20:21], exec", writes, "v_mov_b32 v2, v3")
