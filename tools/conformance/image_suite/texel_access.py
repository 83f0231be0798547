"""The cases that name texels by integers: loads, stores, atomics and size queries."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from conformance.descriptors import DATA_FORMATS
from conformance.image_suite.kernel import LANES, Target, float_bits, vector_type
from conformance.image_suite.probe import CONVERTED, FILTERED, SHAPES, Probe, masked, shaped
from conformance.image_suite.texels import Texel, Texture, decode, is_integer, random_bits, signed

#: x, y, z or layer, level, sample
Place = tuple[int, int, int, int, int]


@dataclass
class Access:
    """`operation` is the mnemonic without "image_"."""

    operation: str
    shape: str = "2d"
    format: str = "32_32_32_32_uint"
    image: dict[str, Any] = field(default_factory=dict)
    dmask: int = 15
    a16: bool = False
    d16: bool = False
    without: Sequence[str] = ()
    #: Another shape for the instruction than the T# has.
    declared: str = ""

    def has(self, part: str) -> bool:
        return part in self.operation.split("_")


def distinct_places(probe: Probe, texture: Texture, mips: bool) -> list[Place]:
    """A texel for each lane. Every fifth lies outside the image in one way or another."""
    image, rng = texture.image, probe.rng
    places: list[Place] = []
    for level in range(image.levels if mips else 1):
        width, height, depth = texture.size(level)
        texels = itertools.product(
            *map(range, (width, height, depth * image.layers, image.samples))
        )
        some = [(x, y, z, level, sample) for x, y, z, sample in texels]
        places += rng.sample(some, min(len(some), LANES))
    rng.shuffle(places)
    varied = [True, texture.axes > 1, image.depth * image.layers > 1, mips, image.samples > 1]
    result = []
    for lane in range(LANES):
        place = list(places[lane % len(places)])
        if lane % 5 == 2 or lane >= len(places):
            limits = [*texture.size(place[3]), image.levels, image.samples]
            limits[2] *= image.layers
            axis = rng.choice([i for i in range(5) if varied[i]])
            place[axis] = limits[axis] + rng.choice((0, 0, 1, 60000))
        result.append((place[0], place[1], place[2], place[3], place[4]))
    return result


def place_operands(probe: Probe, how: Access, places: Sequence[Place]) -> list[str]:
    shape = how.declared or how.shape
    used = [0] if shape.startswith("1d") else [0, 1]
    used += [2] * (SHAPES[shape][2] * SHAPES[shape][3] > 1) + [4] * ("msaa" in shape)
    used += [3] * how.has("mip")
    number = "i16" if how.a16 else "i32"
    return [probe.kernel.input(number, [place[i] for place in places]) for i in used]


def begin(name: str, target: Target, how: Access) -> tuple[Probe, Texture, list[Place], str]:
    """Also gives the intrinsic's name."""
    probe = Probe(name, target)
    levels = 1 if "msaa" in how.shape else 3
    texture = probe.add(shaped(how.shape, how.format, **{"levels": levels, **how.image}))
    probe.mnemonic = f"image_{how.operation}"
    probe.without = list(how.without)
    plain = how.operation.removesuffix("_sgn").removesuffix("_pck")
    if how.has("pck"):
        probe.kernel.patches.append((f"image_{plain} ", f"{probe.mnemonic} "))
    dim = how.declared or texture.image.type
    places = distinct_places(probe, texture, how.has("mip"))
    return probe, texture, places, f"image.{plain.replace('_', '.')}.{dim}"


def element_type(how: Access, texture: Texture) -> str:
    if is_integer(texture.image) or how.has("pck"):
        return "i16" if how.d16 else "i32"
    return "half" if how.d16 else "float"


def dwords(bits: int) -> Texel:
    return [bits >> 32 * i & 0xFFFFFFFF for i in range(4)]


def load_case(name: str, target: Target, how: Access) -> Probe:
    probe, texture, places, intrinsic = begin(name, target, how)
    element = element_type(how, texture)
    if how.has("msaa"):
        places, intrinsic = [(*place[:4], 0) for place in places], f"image.msaa.load.x.{how.shape}"
    if how.declared:
        places = [(x, y, 0, level, sample) for x, y, _, level, sample in places]
    operands = [*place_operands(probe, how, places), probe.kernel.descriptors()[0], "i32 0, i32 0"]
    probe.kernel.read_image(
        element, how.dmask.bit_count(), intrinsic, f"i32 {how.dmask}", *operands
    )

    def load(place: Place) -> Texel:
        bits = texture.bits(*place[:4], place[4] % texture.image.samples)
        width = 8 * texture.texel_bytes
        if how.has("pck"):
            return [signed(bits, width), 0, 0, 0] if how.has("sgn") and width < 32 else dwords(bits)
        values = texture.swizzled(texture.components(bits))
        if element == "i16":
            low = -32768 * (texture.image.number_format == "sint")
            return [min(max(value, low), low + 65535) % 65536 for value in values]
        return values

    for lane in probe.lanes:
        probe.expected[lane] = masked(load(places[lane]), how.dmask)
        if how.has("msaa"):
            probe.expected[lane] = masked(
                [load((*places[lane][:4], i))[0] for i in range(4)], how.dmask
            )
    probe.gives_floats = element in ("float", "half")
    if how.format.endswith(("norm", "srgb")):
        probe.tolerance = FILTERED if how.format.endswith("srgb") else CONVERTED
    return probe


def stored_value(probe: Probe, how: Access, texture: Texture, position: int) -> float:
    """One that the format holds exactly, or now and then one that must saturate."""
    rng, number = probe.rng, texture.image.number_format
    if how.has("pck"):
        return rng.getrandbits(32)
    component = max("xyzw".find(texture.image.swizzle[position]), 0)
    width = texture.widths[component % len(texture.widths)]
    if how.d16 and number != "float":
        width = min(width, 16)
    if rng.randrange(4) > 0 or number == "float":
        return decode(random_bits(rng, width, number), width, number)
    if is_integer(texture.image):
        return decode(rng.getrandbits(16 if how.d16 else 32), 16 if how.d16 else 32, number)
    return rng.choice((-70000.0, 70000.0))


def store_case(name: str, target: Target, how: Access) -> Probe:
    probe, texture, places, intrinsic = begin(name, target, how)
    kernel = probe.kernel
    rows = [
        [stored_value(probe, how, texture, i) if how.dmask >> i & 1 else 0 for i in range(4)]
        for _ in places
    ]
    element = element_type(how, texture)
    columns = [masked(row, how.dmask) for row in rows]
    data = kernel.vector([kernel.input(element, column) for column in zip(*columns, strict=True)])
    if element.startswith("i"):
        data = kernel.cast(
            "bitcast", data, vector_type("half" if how.d16 else "float", len(columns[0]))
        )
    operands = [*place_operands(probe, how, places), kernel.descriptors()[0], "i32 0, i32 0"]
    kernel.call("void", intrinsic, data, f"i32 {how.dmask}", *operands)
    for lane in probe.lanes:
        raw = sum(int(word) << 32 * i for i, word in enumerate(rows[lane]))
        texture.set_bits(raw if how.has("pck") else texture.packed(rows[lane]), *places[lane])
    return probe


def as_float(bits: int) -> float:
    return decode(bits, 32, "float")


def flushed(bits: int) -> float:
    """The kernels run with the default MODE, under which a float atomic takes a denormal for 0."""
    return as_float(bits if bits & 0x7F80_0000 else 0)


ATOMICS: dict[str, Callable[[int, int, int, int], int]] = {
    "swap": lambda old, data, other, width: data,
    "cmpswap": lambda old, data, other, width: data if old == other else old,
    "add": lambda old, data, other, width: old + data,
    "sub": lambda old, data, other, width: old - data,
    "smin": lambda old, data, other, width: min(signed(old, width), signed(data, width)),
    "umin": lambda old, data, other, width: min(old, data),
    "smax": lambda old, data, other, width: max(signed(old, width), signed(data, width)),
    "umax": lambda old, data, other, width: max(old, data),
    "and": lambda old, data, other, width: old & data,
    "or": lambda old, data, other, width: old | data,
    "xor": lambda old, data, other, width: old ^ data,
    "inc": lambda old, data, other, width: 0 if old >= data else old + 1,
    "dec": lambda old, data, other, width: data if old == 0 or old > data else old - 1,
    "fcmpswap": lambda old, data, other, width: data if flushed(old) == flushed(other) else old,
    "fmin": lambda old, data, other, width: min(old, data, key=as_float),
    "fmax": lambda old, data, other, width: max(old, data, key=as_float),
}


def atomic_case(name: str, target: Target, how: Access, contended: bool = False) -> Probe:
    """Lanes that contend for a texel all apply one operand, so their order can't matter."""
    probe, texture, places, intrinsic = begin(name, target, how)
    kernel, rng = probe.kernel, probe.rng
    verb, width = how.operation.removeprefix("atomic_"), 8 * texture.texel_bytes
    if verb == "fcmpswap":
        intrinsic = intrinsic.replace("fcmpswap", "cmpswap")
        kernel.patches.append(("image_atomic_cmpswap", probe.mnemonic))
    data = [
        float_bits(rng.uniform(-1, 2)) if verb[0] == "f" else rng.getrandbits(width) for _ in places
    ]
    if contended:
        places, data = [places[lane % 3 * 5] for lane in range(LANES)], [9] * LANES
    other = [texture.bits(*place) ^ rng.randrange(2) << 22 for place in places]

    def operand(column: Sequence[int]) -> str:
        words = [kernel.input("i32", [v >> shift for v in column]) for shift in range(0, width, 32)]
        return kernel.cast("bitcast", kernel.vector(words), type_)

    type_ = "float" if verb in ("fmin", "fmax") else f"i{width}"
    operands = [operand(column) for column in (data, other)[: 1 + verb.endswith("cmpswap")]]
    operands += [*place_operands(probe, how, places), kernel.descriptors()[0], "i32 0, i32 0"]
    old = kernel.call(type_, intrinsic, *operands)
    if not contended:
        kernel.output(kernel.cast("bitcast", old, vector_type("i32", width // 32)))
    for lane in probe.lanes:
        before = texture.bits(*places[lane])
        probe.expected[lane] = [] if contended else dwords(before)[: width // 32]
        texture.set_bits(ATOMICS[verb](before, data[lane], other[lane], width), *places[lane])
    probe.needs = "image-atomics64" if width == 64 else ""
    return probe


def size_case(name: str, target: Target, how: Access) -> Probe:
    probe, texture, _, _ = begin(name, target, how)
    image, kernel = texture.image, probe.kernel
    levels = [lane % image.levels for lane in range(LANES)]
    dmask = 15
    operands = [kernel.input("i16" if how.a16 else "i32", levels), kernel.descriptors()[0]]
    type_ = vector_type("float", dmask.bit_count())
    kernel.output(
        kernel.call(
            type_, f"image.getresinfo.{image.type}", f"i32 {dmask}", *operands, "i32 0, i32 0"
        )
    )
    for lane in probe.lanes:
        size = [*texture.size(levels[lane])[: texture.axes], image.layers, 0]
        size[texture.axes] *= image.layers > 1
        probe.expected[lane] = masked([*size[:3], image.levels], dmask)
    return probe


def all_formats() -> Iterator[str]:
    for data, (_, _, numbers) in DATA_FORMATS.items():
        yield from (f"{data}_{number}" for number in numbers)
    yield "8_8_8_8_srgb"


def accesses(target: Target) -> Iterator[tuple[str, Access]]:
    for shape, verb in itertools.product(SHAPES, ("load", "store", "get_resinfo")):
        yield f"shapes/{verb}-{shape}", Access(verb, shape)
        if "msaa" not in shape and verb != "get_resinfo":
            yield f"shapes/{verb}_mip-{shape}", Access(f"{verb}_mip", shape, "8_8_8_8_unorm")
    # The generations take the formats in turn.
    for i, format_ in enumerate(all_formats()):
        if i % 2 == target.gfx10:
            yield f"formats/load-{format_}", Access("load", format=format_)
            if format_ != "5_9_9_9_float":
                yield f"formats/store-{format_}", Access("store", format=format_)

    view = {"base_level": 1, "levels": 2, "base_layer": 1, "layers": 2}
    for verb in ("load_mip", "store_mip", "get_resinfo"):
        yield f"view/{verb}", Access(verb, "2darray", image=view)
    for verb in ("load", "store"):
        for dmask in (0b0001, 0b1010, 0b0111):
            yield f"dmask/{verb}-{dmask:04b}", Access(verb, dmask=dmask)
        for swizzle, format_ in (
            ("zyxw", "8_8_8_8_unorm"),
            ("yzwx", "10_10_10_2_uint"),
            ("000x", "8_uint"),
            ("xyzw", "16_16_uint"),
            ("xyzw", "5_6_5_unorm"),
        ):
            how = Access(verb, "2d", format_, {"swizzle": swizzle})
            yield f"swizzle/{verb}-{swizzle}-{format_}", how
        for shape in ("3d", "2darraymsaa"):
            operation = verb if "msaa" in shape else f"{verb}_mip"
            checked = Access(operation, shape, "16_16_sint", without=["robust-images"])
            yield f"bounds-in-shader/{operation}-{shape}", checked
    yield "array-as-plain", Access("load", "2darray", declared="2d")
    yield "plain-as-array", Access("load", "2d", declared="2darray")
    for operation, format_ in (
        ("load_pck", "8_8_8_8_unorm"), ("load_pck", "16_16_16_16_float"),
        ("load_pck_sgn", "8_8_snorm"), ("load_mip_pck", "5_6_5_unorm"),
        ("load_mip_pck_sgn", "8_uint"), ("store_pck", "8_8_unorm"),
        ("store_mip_pck", "32_32_float"),
    ):  # fmt: skip
        yield f"{operation}-{format_}", Access(operation, format=format_)

    shapes = itertools.cycle(SHAPES)
    for verb in ATOMICS:
        shape = next(shapes)
        format_ = "32_float" if verb[0] == "f" else "32_sint" if verb[0] == "s" else "32_uint"
        yield f"atomic_{verb}-{shape}", Access(f"atomic_{verb}", shape, format_)
    for verb in ("add", "inc"):
        yield f"contended/atomic_{verb}", Access(f"atomic_{verb}", format="32_uint")
    for verb in ("umax", "cmpswap", "dec"):
        yield f"64-bit/atomic_{verb}", Access(f"atomic_{verb}", format="32_32_uint")
    yield (
        "bounds-in-shader/atomic",
        Access("atomic_add", format="32_uint", without=["robust-images"]),
    )
    if not target.gfx10:
        return
    for shape, dmask in (("2dmsaa", 0b1111), ("2darraymsaa", 0b0110)):
        yield f"msaa_load-{shape}", Access("msaa_load", shape, "16_uint", dmask=dmask)
    for verb, shape in (
        ("load_mip", "3d"), ("load", "2darraymsaa"), ("store_mip", "1darray"), ("store", "3d"),
        ("get_resinfo", "2d"), ("atomic_add", "2darray"),
    ):  # fmt: skip
        yield f"a16/{verb}-{shape}", Access(verb, shape, "32_uint", a16=True)
    for verb, format_ in itertools.product(
        ("load", "store"), ("32_32_float", "8_8_sint", "32_32_uint")
    ):
        yield f"d16/{verb}-{format_}", Access(verb, format=format_, dmask=0b1011, d16=True)


def texel_cases(target: Target) -> Iterator[Probe]:
    for name, how in accesses(target):
        if how.has("atomic"):
            yield atomic_case(name, target, how, name.startswith("contended"))
        elif how.has("resinfo"):
            yield size_case(name, target, how)
        else:
            yield (store_case if how.has("store") else load_case)(name, target, how)
