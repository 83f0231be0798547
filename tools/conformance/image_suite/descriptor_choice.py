"""The cases about where descriptors come from: tables, conditions, aliases and odd T#s."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from conformance.descriptors import Sampler
from conformance.image_suite.filtering import Lookup
from conformance.image_suite.kernel import ENTRY_BYTES, LANES, RAW_BUFFER_WORD, Kernel, Target
from conformance.image_suite.probe import FILTERED, Probe, shaped
from conformance.image_suite.texels import Texture

#: Gives the T# and S# for the lane's index, after which the caller samples.
Chooser = Callable[[Probe, str], tuple[str, str]]


def first_lane(kernel: Kernel, value: str) -> str:
    return kernel.call("i32", "readfirstlane", value)


def through_pointer(probe: Probe, index: str) -> tuple[str, str]:
    return probe.kernel.descriptors(first_lane(probe.kernel, index))


def through_buffer(probe: Probe, index: str) -> tuple[str, str]:
    kernel = probe.kernel
    address = kernel.cast("trunc", kernel.cast("ptrtoint", "ptr addrspace(4) %table", "i64"), "i32")
    size = len(probe.entries) * ENTRY_BYTES
    table = kernel.vector(
        [address, "i32 0", f"i32 {size}", f"i32 {RAW_BUFFER_WORD[probe.target.gfx10]}"]
    )
    offset = first_lane(kernel, kernel.op("mul", index, ENTRY_BYTES))
    return (
        kernel.call("<8 x i32>", "s.buffer.load", table, offset, "i32 0"),
        kernel.call("<4 x i32>", "s.buffer.load", table, kernel.op("add", offset, 32), "i32 0"),
    )


def with_edited_sampler(probe: Probe, index: str) -> tuple[str, str]:
    """As Mesa's gfx7 shaders do, to turn anisotropy off for an image without mips."""
    kernel = probe.kernel
    image, sampler = through_pointer(probe, index)
    mask = kernel.let("i32", f"extractelement {image}, i32 7")
    first = kernel.op("and", kernel.let("i32", f"extractelement {sampler}, i32 0"), mask)
    return image, kernel.let("<4 x i32>", f"insertelement {sampler}, {first}, i32 0")


def by_condition(probe: Probe, index: str) -> tuple[str, str]:
    """One of the first two entries, by whether the index is odd."""
    kernel = probe.kernel
    odd = kernel.cast("trunc", first_lane(kernel, index), "i1")
    image, sampler = (
        kernel.let(even.rpartition(" ")[0], f"select {odd}, {other}, {even}")
        for even, other in zip(kernel.descriptors(), kernel.descriptors("i32 1"), strict=True)
    )
    return image, sampler


def by_lane(probe: Probe, index: str) -> tuple[str, str]:
    """LLVM makes a loop over the distinct T#s that the lanes load. All use the first S#."""
    return probe.kernel.descriptors(index)[0], probe.kernel.descriptors()[1]


def fill_table(probe: Probe) -> list[tuple[Texture, Sampler] | None]:
    """Images of several sizes and kinds, one of them twice, and a null T#."""
    point = Sampler(address=("wrap",) * 3)
    kinds = [
        ("16_16_16_16_float", Sampler(linear=True)),
        ("8_8_8_8_unorm", point),
        ("32_32_float", Sampler(linear=True, address=("mirror",) * 3)),
        ("16_16_float", point),
    ]
    table: list[tuple[Texture, Sampler] | None] = [
        (probe.add(shaped("2d", format_, width=4 << i % 3), sampler), sampler)
        for i, (format_, sampler) in enumerate(kinds)
    ]
    probe.add_entry(None)
    first = probe.textures[0][0]
    probe.add_entry(first.image, point)
    return [*table, None, (first, point)]


def sample_table(
    probe: Probe, choose: Chooser, indices: Sequence[int], entries: Sequence[int]
) -> Probe:
    kernel, table = probe.kernel, fill_table(probe)
    positions = [
        [(2 * probe.rng.randrange(-40, 168) + 1) / 256 for _ in "uv"] for _ in range(LANES)
    ]
    coordinates = [kernel.input("float", column) for column in zip(*positions, strict=True)]
    descriptors = choose(probe, kernel.input("i32", indices))
    operands = ["i32 15", *coordinates, *descriptors, "i1 0, i32 0, i32 0"]
    kernel.output(kernel.call("<4 x float>", "image.sample.lz.2d", *operands))
    for lane in probe.lanes:
        entry = table[entries[lane]] if entries[lane] < len(table) else None
        if entry and table[0] and choose is by_lane:
            entry = entry[0], table[0][1]
        probe.expected[lane] = Lookup(*entry, positions[lane]).sample() if entry else [0] * 4
    probe.mnemonic, probe.gives_floats, probe.tolerance = "image_sample_lz", True, FILTERED
    return probe


def table_cases(target: Target, without: Sequence[str]) -> Iterator[Probe]:
    def probe(name: str) -> Probe:
        made = Probe(f"chosen{'-by-switch' * len(without)}/{name}", target)
        made.without = list(without)
        return made

    def by_wave(*indices: int) -> list[int]:
        return [indices[lane // target.wave] for lane in range(LANES)]

    for name, choose, indices in (
        ("pointer", through_pointer, by_wave(2, 5)),
        ("pointer-to-null", through_pointer, by_wave(4, 1)),
        ("buffer", through_buffer, by_wave(5, 3)),
        ("past-the-buffer", through_buffer, by_wave(6, 70000)),
        ("by-lane", by_lane, [lane * 5 % 6 for lane in range(LANES)]),
    ):
        yield sample_table(probe(name), choose, indices, indices)
    yield sample_table(probe("condition"), by_condition, by_wave(7, 4), by_wave(1, 0))
    if not target.gfx10:
        yield sample_table(probe("edited-sampler"), with_edited_sampler, by_wave(1), by_wave(1))
    yield mixed_classes(probe("mixed-classes"))
    yield store_to_table(probe("store"))


def texel_of_lane(kernel: Kernel) -> list[str]:
    return [kernel.op("and", "i32 %lane", 15), kernel.op("lshr", "i32 %lane", 4)]


def mixed_classes(probe: Probe) -> Probe:
    """One load, and a table that needs three types of SPIR-V image."""
    kernel = probe.kernel
    formats = ("8_8_8_8_uint", "16_16_sint", "10_11_11_uint", "32_uint")
    textures = [probe.add(shaped("2d", format_)) for format_ in formats]
    indices = [probe.rng.randrange(len(formats)) for _ in range(LANES)]
    # The loop that ACO makes for an index that differs between lanes.
    index = kernel.input("i32", indices)
    kernel.lines += ["br label %pick", "pick:"]
    chosen = first_lane(kernel, index)
    mine = kernel.let("i1", f"icmp eq {index}, {chosen.split()[1]}")
    kernel.lines += [f"br {mine}, label %use, label %next", "use:"]
    operands = ["i32 15", *texel_of_lane(kernel), kernel.descriptors(chosen)[0], "i32 0, i32 0"]
    kernel.output(kernel.call("<4 x i32>", "image.load.2d", *operands))
    kernel.lines += ["br label %next", "next:"]
    served = kernel.let("i32", "phi i32 [1, %use], [0, %pick]")
    # Without this, LLVM would move the load out of the loop.
    served = kernel.let("i32", f'call i32 asm sideeffect "", "=v,0"({served})')
    kernel.lines += [
        f"br {kernel.cast('trunc', served, 'i1')}, label %after, label %pick",
        "after:",
    ]
    for lane in probe.lanes:
        texture = textures[indices[lane]]
        probe.expected[lane] = texture.swizzled(
            texture.components(texture.bits(lane % 16, lane // 16))
        )
    probe.mnemonic = "image_load"
    return probe


def store_to_table(probe: Probe) -> Probe:
    kernel = probe.kernel
    textures = [probe.add(shaped("2d", f)) for f in ("32_uint", "8_uint", "32_uint", "8_uint")]
    indices = [2 - lane // probe.target.wave for lane in range(LANES)]
    image = through_pointer(probe, kernel.input("i32", indices))[0]
    data = kernel.cast("bitcast", "i32 %lane", "float")
    kernel.call(
        "void", "image.store.2d", data, "i32 1", *texel_of_lane(kernel), image, "i32 0, i32 0"
    )
    for lane in probe.lanes:
        textures[indices[lane]].set_bits(lane, lane % 16, lane // 16, 0, 0, 0)
    probe.mnemonic = "image_store"
    return probe


def store_then_load(probe: Probe, loaded_as: str) -> Probe:
    """A lane sees its own store, also through another T# for the same memory."""
    kernel = probe.kernel
    texture = probe.add(shaped("2d", "32_uint", swizzle="xyzw"))
    probe.add_entry(replace(texture.image, format=loaded_as))
    values = [probe.rng.getrandbits(32) for _ in range(LANES)]
    data = kernel.cast("bitcast", kernel.input("i32", values), "float")
    place = texel_of_lane(kernel)
    kernel.call(
        "void", "image.store.2d", data, "i32 1", *place, kernel.descriptors()[0], "i32 0, i32 0"
    )
    second = kernel.descriptors(f"i32 {int(loaded_as != '32_uint')}")[0]
    kernel.output(
        kernel.call("<4 x float>", "image.load.2d", "i32 15", *place, second, "i32 0, i32 0")
    )
    view = Texture(replace(texture.image, format=loaded_as), probe.rng, probe.target.gfx10)
    for lane in probe.lanes:
        texture.set_bits(values[lane], lane % 16, lane // 16, 0, 0, 0)
        probe.expected[lane] = view.components(values[lane])
    probe.mnemonic, probe.gives_floats = "image_load", loaded_as.endswith("srgb")
    probe.tolerance = FILTERED
    return probe


def load_once(probe: Probe, expected: Callable[[int], Sequence[float]]) -> Probe:
    kernel = probe.kernel
    operands = ["i32 15", *texel_of_lane(kernel), kernel.descriptors()[0], "i32 0, i32 0"]
    kernel.output(kernel.call("<4 x float>", "image.load.2d", *operands))
    probe.expected = {lane: expected(lane) for lane in probe.lanes}
    probe.mnemonic = "image_load"
    return probe


def odd_descriptors(target: Target) -> Iterator[Probe]:
    probe = Probe("descriptor/null", target)
    probe.add_entry(None)
    yield load_once(probe, lambda lane: [0] * 4)

    probe = Probe("descriptor/fmask", target)
    probe.add_entry(shaped("2d", "8_uint", swizzle="xxxx"))
    words = probe.entries[0]
    words[1] = words[1] & ~(0x1FF << 20) | (161 if target.gfx10 else 49) << 20
    yield load_once(probe, lambda lane: [0x76543210] * 4)

    # What follows a short T# must not count: here it would move the view to another layer.
    probe = Probe("descriptor/r128", target)
    texture = probe.add(shaped("2d", "8_8_8_8_uint"))
    probe.entries[0][4:8] = [0x0003_0003, 0x0000_6003, 0, 0]
    probe.kernel.patches.append((r"(image_load.*?unorm)", r"\1 r128"))
    yield load_once(probe, lambda lane: texture.components(texture.bits(lane % 16, lane // 16)))


def descriptor_cases(target: Target) -> Iterator[Probe]:
    yield from table_cases(target, [])
    yield from table_cases(target, ["descriptor-indexing"])
    for format_ in ("32_uint", "16_16_sint", "8_8_8_8_srgb"):
        yield store_then_load(Probe(f"store-then-load/{format_}", target), format_)
    yield from odd_descriptors(target)
