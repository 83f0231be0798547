"""Jump tables and calls."""

from bench.shapes.shape import (
    INDEXED_PAIR,
    LAST_VGPR,
    STORE,
    WAVE,
    WORK,
    floats,
    kernel,
    lines,
    pair,
    repeat,
    shape,
)


def address_of(label: str) -> str:
    return f"s_getpc_b64 s[16:17]; 1:; s_add_u32 s16, s16, {label}-1b; s_addc_u32 s17, s17, 0"


def call(label: str, link: int) -> str:
    return f"{address_of(label)}; s_swappc_b64 {pair(link)}, s[16:17]"


CALL = call("f", 30)
FUNCTION = f"f:; {WORK}; s_setpc_b64 s[30:31]"


def switch(tag: int, cases: int, each_case: str = "") -> str:
    return lines(
        f"s_min_u32 s14, s8, {cases - 1}; s_lshl_b32 s14, s14, 2; s_getpc_b64 s[12:13]; h{tag}:",
        f"s_add_u32 s16, s12, table{tag}-h{tag}; s_addc_u32 s17, s13, 0",
        "s_load_dword s14, s[16:17], s14; s_add_u32 s12, s12, s14; s_addc_u32 s13, s13, 0",
        "s_setpc_b64 s[12:13]",
        repeat(
            cases,
            lambda i: f"c{tag}_{i}:; v_mul_u32_u24 v2, {i + 3}, v2; {each_case}; s_branch d{tag}",
        ),
        f"table{tag}:",
        repeat(cases, lambda i: f".long c{tag}_{i}-h{tag}"),
        f"d{tag}:; s_mul_i32 s8, s8, 5",
    )


def switches(count: int, cases: int) -> str:
    return repeat(count, lambda i: switch(i, cases))


def functions(levels: int, calls: int, leaf: str, link: int = 40) -> str:
    """Each function from f0 on calls the next so many times."""
    callers = repeat(
        levels,
        lambda i: f"f{i}:; {repeat(calls, call(f'f{i + 1}', link + 2 * i + 2))}",
        lambda i: f"s_setpc_b64 {pair(link + 2 * i)}",
    )
    return lines(callers, f"f{levels}:; {leaf}; s_setpc_b64 {pair(link + 2 * levels)}")


def inside_ifs(depth: int, body: str) -> str:
    return lines(
        repeat(depth, lambda i: f"s_cmp_lt_u32 s8, {i + 100}; s_cbranch_scc1 t{i}", WORK),
        body,
        repeat(depth, lambda i: f"t{depth - 1 - i}:; v_xor_b32 v2, {i}, v2"),
    )


@shape(409)
def switch_table(size: int) -> str:
    return kernel(switch(0, size))


@shape(40)
def switch_count(size: int) -> str:
    return kernel(switches(size, 4))


@shape(3000)
def switches_in_a_row(size: int) -> str:
    return kernel(switches(size // 18, 4))


@shape(3000)
def switches_after_line(size: int) -> str:
    return kernel(floats(size), switches(39, 4))


@shape(300)
def switches_after_movrel(size: int) -> str:
    return kernel(LAST_VGPR, repeat(size, INDEXED_PAIR), switches(39, 2))


@shape(100)
def switch_of_calls(size: int) -> str:
    return kernel(switch(0, size, CALL), after=FUNCTION)


@shape(3000)
def calls_in_a_row(size: int) -> str:
    function = f"f:; {WORK}; v_xor_b32 v2, v0, v2; {WORK}; s_setpc_b64 s[30:31]"
    return kernel(repeat(size // 8, CALL), after=function)


@shape(8, 11, inlined=lambda size: 11 << size)
def call_tree(size: int) -> str:
    return kernel(call("f0", 40), after=functions(size, 2, WORK))


@shape(8, 11, inlined=lambda size: 13 << size)
def call_tree_of_movrel(size: int) -> str:
    return kernel(WAVE, LAST_VGPR, call("f0", 40), after=functions(size, 2, INDEXED_PAIR))


@shape(3)
def call_chain(size: int) -> str:
    return kernel(call("f0", 20), after=functions(size - 1, 1, WORK, 20))


@shape(8, 11, inlined=lambda size: (58 << size) + 450)
def relift_bomb(size: int) -> str:
    """A call tree, a loop whose guesses fail one by one, and 30 switches."""
    loop = lines(
        repeat(9, lambda i: f"s_mov_b64 {pair(80 + 2 * i)}, 0"),
        "l:",
        repeat(8, lambda i: f"s_mov_b64 {pair(80 + 2 * i)}, {pair(82 + 2 * i)}"),
        f"v_cmp_lt_u32 s[96:97], 5, v2; {WORK}",
        "s_add_u32 s9, s9, 1; s_cmp_lt_u32 s9, s10; s_cbranch_scc1 l",
        "v_cndmask_b32 v2, v2, v0, s[80:81]",
    )
    tree = functions(size, 2, repeat(16, INDEXED_PAIR))
    return kernel(LAST_VGPR, call("f0", 40), loop, switches(30, 2), after=tree)


@shape(3000)
def calls_under_branches(size: int) -> str:
    return kernel(inside_ifs(1000, repeat(size // 10, CALL)), after=FUNCTION)


@shape(200)
def nested_ifs_then_calls(size: int) -> str:
    return kernel(inside_ifs(size, repeat(3, CALL)), after=FUNCTION)


@shape(300)
def calls_in_100_ifs(size: int) -> str:
    return kernel(inside_ifs(100, repeat(size, CALL)), after=FUNCTION)


@shape(100)
def checked_calls(size: int) -> str:
    calls = repeat(size, CALL, lambda i: f"s_cmp_eq_u32 s8, {i}; s_cbranch_scc1 end")
    return kernel(calls, "end:", after=FUNCTION)


@shape(100)
def checked_calls_divergent(size: int) -> str:
    calls = repeat(size, CALL, lambda i: f"v_cmpx_ne_u32 vcc, {i}, v2; s_cbranch_execz end")
    return kernel(calls, STORE, "end:; s_endpgm", after=FUNCTION)


@shape(100)
def else_if_calls(size: int) -> str:
    arms = repeat(
        size, lambda i: f"s_cmp_eq_u32 s8, {i}; s_cbranch_scc0 t{i}; {CALL}; s_branch end; t{i}:"
    )
    return kernel(arms, "end:", after=FUNCTION)


@shape(1400, arch="gfx1030", job={"scratch_bytes": 256})
def spilled_calls(size: int) -> str:
    """As unoptimised code does, each target goes through a VGPR's lanes and scratch."""
    calls = repeat(
        size // 14,
        f"{address_of('f')}; v_writelane_b32 v5, s16, 3; v_writelane_b32 v5, s17, 4",
        lambda i: f"scratch_store_dword off, v5, s20 offset:{i % 64 * 4}; v_mov_b32 v5, 0",
        lambda i: f"scratch_load_dword v6, off, s20 offset:{i % 64 * 4}",
        "v_readlane_b32 s14, v6, 3; v_readlane_b32 s15, v6, 4; s_swappc_b64 s[30:31], s[14:15]",
    )
    return kernel("s_mov_b32 s20, 0", calls, after=FUNCTION)
