"""What a shape is, and the pieces that they share. s[0:3] is a V#, and s[4:5] a pointer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

Source = Callable[[int], str]


@dataclass
class Shape:
    name: str
    source: Source
    #: The usual size, and one with about ten times the instructions.
    sizes: tuple[int, int]
    arch: str
    flags: tuple[str, ...]
    #: How many instructions there are with calls inlined, where the source does not show it.
    inlined: Callable[[int], int] | None
    #: What its job file has besides the code.
    job: Mapping[str, object]


SHAPES: list[Shape] = []


def shape(
    usual: int,
    large: int = 0,
    arch: str = "gfx700",
    flags: str = "",
    inlined: Callable[[int], int] | None = None,
    job: Mapping[str, object] | None = None,
) -> Callable[[Source], Source]:
    def register(source: Source) -> Source:
        sizes = (usual, large or 10 * usual)
        SHAPES.append(
            Shape(source.__name__, source, sizes, arch, tuple(flags.split()), inlined, job or {})
        )
        return source

    return register


def lines(*texts: str) -> str:
    """Instructions may also be separated by a semicolon and a space."""
    return "".join(text.replace("; ", "\n") + "\n" for text in texts)


def repeat(count: int, *templates: str | Source) -> str:
    """`count` copies of the lines, where a function is given the copy's number."""
    return "".join(
        lines(*(each if isinstance(each, str) else each(i) for each in templates))
        for i in range(count)
    )


STORE = "buffer_store_dword v2, v1, s[0:3], 0 offen"
WORK = "v_mul_u32_u24 v2, 3, v2"
#: Forces the whole-wave lowering.
WAVE = "v_readfirstlane_b32 s20, v2; v_xor_b32 v2, s20, v2"
LAST_VGPR = "v_mov_b32 v255, 0"
INDEXED_PAIR = "s_add_u32 m0, m0, s8; v_movreld_b32 v3, v2; v_movrels_b32 v2, v4"


def kernel(*body: str, after: str = "") -> str:
    """The body works on v2, which is loaded before it and stored after it."""
    start = "s_mov_b32 m0, -1; v_lshlrev_b32 v1, 2, v0; buffer_load_dword v2, v1, s[0:3], 0 offen"
    return lines(start, *body, STORE, "s_endpgm", after)


def floats(count: int) -> str:
    return repeat(count // 2, "v_mul_f32 v3, v2, v2", lambda i: f"v_add_f32 v2, {i}.5, v3")


def pair(first: int) -> str:
    return f"s[{first}:{first + 1}]"


def with_live_vgprs(first: int, *body: str) -> str:
    """200 VGPRs are set before the body, and read after it."""
    return lines(
        repeat(200, lambda i: f"v_xor_b32 v{first + i}, {i}, v2"),
        *body,
        repeat(200, lambda i: f"v_xor_b32 v2, v{first + i}, v2"),
    )


def divergent_if(number: int, body: str) -> str:
    return lines(
        f"v_cmp_lt_u32 vcc, {number}, v2; s_and_saveexec_b64 s[20:21], vcc",
        f"s_cbranch_execz t{number}; {body}; t{number}:; s_or_b64 exec, exec, s[20:21]",
    )


def divergent_nest(depth: int, body: str, label: str = "l") -> str:
    def head(i: int) -> str:
        return f"s_mov_b64 {pair(20 + 2 * (i % 38))}, exec; {label}{i}:; {WORK}"

    def tail(i: int) -> str:
        return lines(
            f"v_cmp_ne_u32 vcc, {i}, v2; s_and_b64 exec, exec, vcc; s_cbranch_execnz {label}{i}",
            f"s_mov_b64 exec, {pair(20 + 2 * (i % 38))}",
        )

    return lines(repeat(depth, head), body, repeat(depth, lambda i: tail(depth - 1 - i)))
