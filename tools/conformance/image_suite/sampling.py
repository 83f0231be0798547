"""The cases that take a sampler."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from conformance.descriptors import COMPARES, Sampler
from conformance.image_suite.filtering import Lookup, direction
from conformance.image_suite.kernel import LANES, Target
from conformance.image_suite.probe import CONVERTED, FILTERED, Probe, masked, shaped
from conformance.image_suite.texels import Texel, Texture, is_integer

SAMPLED_SHAPES = ("2d", "2darray", "1d", "3d", "cube", "1darray", "cubearray")
WRAPPING = ("wrap", "mirror", "wrap")


@dataclass
class Sample:
    """What one case samples, and how. `operation` is the mnemonic without "image_"."""

    operation: str
    shape: str = "2d"
    format: str = ""
    image: dict[str, Any] = field(default_factory=dict)
    sampler: dict[str, Any] = field(default_factory=dict)
    dmask: int = 0
    a16: bool = False
    d16: bool = False
    #: Offsets in the code; without them, each lane has its own.
    offset: Sequence[int] | None = None
    #: The instruction's own bit, as opposed to the sampler's.
    unorm: bool = False
    without: Sequence[str] = ()
    pixel: bool = False

    def has(self, *parts: str) -> bool:
        return not set(parts).isdisjoint(self.operation.split("_"))

    @property
    def gathers(self) -> bool:
        return self.operation.startswith("gather")

    @property
    def implicit(self) -> bool:
        return not self.has("l", "lz", "d", "cd", "gather4h")


@dataclass
class Lane:
    lookup: Lookup
    bias: float
    gradients: list[list[float]]


def make_lanes(probe: Probe, how: Sample, texture: Texture, sampler: Sampler) -> list[Lane]:
    """Positions are odd 256ths: off every texel's edge, and exact as halves and as weights."""
    rng, axes, size = probe.rng, texture.axes, texture.size(0)
    cube = texture.image.type == "cube"
    lanes: list[Lane] = []
    for index in range(LANES):
        corner = index % 4
        if corner == 0 or not (how.implicit or how.has("cd")):
            base_lod = rng.randrange(-1, 3 if cube else 4)
            gradients = [[0.0] * axes, [0.0] * axes]
            steep = rng.randrange(2)
            for which, axis in enumerate(rng.choices(range(axes), k=2)):
                gradients[which][axis] = 2.0 ** (base_lod - (which != steep)) / size[axis]
            if cube and how.implicit:
                gradients = [[2.0**base_lod / size[0], 0], [0, 2.0**base_lod / size[0]]]
            # No filter's footprint reaches a cube's corner, where devices may differ.
            ranges = [(0, 96 if how.implicit else 128), (26, 64)] if cube else [(-40, 168)] * axes
            rng.shuffle(ranges)
            origin = [(2 * rng.randrange(*span) + 1) / 256 for span in ranges]
            layer = rng.randrange(texture.image.layers)
        position = list(origin)
        for which, axis in itertools.product(range(2), range(axes)):
            position[axis] += gradients[which][axis] * (corner >> which & 1) * how.implicit

        bias = rng.choice((-1.25, -0.25, 0, 0.75, 1)) if how.has("b") else 0
        lookup = Lookup(texture, sampler, position, layer, base_lod + bias, unnormalized=how.unorm)
        if how.has("l", "lz", "gather4h"):
            steps = (0, 0.25, 0.5, 0.75) if sampler.mip == "linear" else (0, 0.25, 0.75)
            lookup.lod = base_lod + rng.choice(steps) if how.has("l") else 0
        if how.has("cl"):
            lookup.least_lod = rng.choice((0, 0.75, 1.25, 2))
        if how.has("o"):
            lookup.offset = how.offset or [rng.randrange(-32, 32) for _ in range(3)]
        if how.has("c"):
            lookup.reference = rng.randrange(33) / 32
        if how.pixel and corner > 0:
            # Vulkan lets a quad of pixels share one LOD.
            first = lanes[-corner]
            bias, lookup.lod, lookup.least_lod = (
                first.bias,
                first.lookup.lod,
                first.lookup.least_lod,
            )
        lanes.append(Lane(lookup, bias, gradients))
    return lanes


def cube_coordinates(probe: Probe, lookups: Sequence[Lookup]) -> list[str]:
    """From a direction, as AMD's compilers work them out."""
    kernel = probe.kernel
    rays = [direction(each.layer % 6, *each.position) for each in lookups]
    ray = [kernel.input("float", [4 * each[axis] for each in rays]) for axis in range(3)]
    s, t, face, major = (
        kernel.call("float", f"cube{name}", *ray) for name in ("sc", "tc", "id", "ma")
    )
    scale = kernel.call("float", "rcp", kernel.let("float", f"call float @llvm.fabs({major})"))
    first_face = kernel.op(
        "fmul", kernel.input("float", [each.layer // 6 for each in lookups]), 8.0
    )
    on_face = [kernel.op("fadd", kernel.op("fmul", each, scale), 1.5) for each in (s, t)]
    return [*on_face, kernel.op("fadd", first_face, face)]


def address_operands(probe: Probe, how: Sample, lanes: Sequence[Lane]) -> list[str]:
    kernel = probe.kernel
    lookups = [lane.lookup for lane in lanes]
    texture, sampler = lookups[0].texture, lookups[0].sampler
    number = "half" if how.a16 else "float"
    scale = texture.size(0) if how.unorm or sampler.unnormalized else [1, 1, 1]
    operands = []
    if how.has("o"):
        packed = [sum((o & 63) << 8 * i for i, o in enumerate(each.offset)) for each in lookups]
        operands.append(f"i32 {packed[0]}" if how.offset else kernel.input("i32", packed))
    if how.has("b"):
        operands.append(kernel.input(number, [lane.bias for lane in lanes]))
    if how.has("c"):
        operands.append(kernel.input("float", [each.reference or 0 for each in lookups]))
    for which, axis in itertools.product(range(2 * how.has("d", "cd")), range(texture.axes)):
        steps = [lane.gradients[which][axis] * scale[axis] for lane in lanes]
        operands.append(kernel.input("half" if how.has("g16") else "float", steps))

    if texture.image.type == "cube":
        operands += [kernel.narrowed(each, number) for each in cube_coordinates(probe, lookups)]
    else:
        # Mesa's workaround for gfx7, whose footprint for integers is half a texel off.
        moved = how.gathers and is_integer(texture.image) and not probe.target.gfx10
        for axis in range(texture.axes):
            shift = moved * 0.5 / texture.size(0)[axis]
            column = [(each.position[axis] - shift) * scale[axis] for each in lookups]
            operands.append(kernel.input(number, column))
    if texture.image.type.endswith("array"):
        operands.append(kernel.input(number, [each.layer for each in lookups]))
    if how.has("l", "cl"):
        lods = [each.lod if how.has("l") else each.least_lod for each in lookups]
        operands.append(kernel.input(number, lods))
    return operands


def expected_values(how: Sample, lookup: Lookup, dmask: int) -> Texel:
    component = dmask.bit_length() - 1
    if how.operation == "get_lod":
        return masked([lookup.clamped_lod(), lookup.lod + lookup.sampler.lod_bias], dmask)
    if how.operation == "gather4h":
        x, y = lookup.in_texels(0)
        if y >= lookup.texture.size(0)[1]:
            return [0] * 4
        edges = replace(lookup, sampler=Sampler())
        row = [(math.floor(x - 0.5) + i, math.floor(y)) for i in range(-1, 3)]
        return [edges.texel(index, 0)[component] for index in row]
    if how.gathers:
        return lookup.gather(component, 0 if how.has("lz") else lookup.nearest_level())
    return masked(lookup.sample(), dmask)


def sample_case(name: str, target: Target, how: Sample) -> Probe:
    probe = Probe(name, target, whole_quads=how.implicit or how.has("cd"), pixel=how.pixel)
    format_ = how.format or ("32_float" if how.has("c") else "16_16_16_16_float")
    image = shaped(how.shape, format_, **{"levels": 3, **how.image})
    integer = is_integer(image)
    # A device may estimate the logarithm of a gradient, so only exact levels are blended.
    mip = "linear" if how.has("l", "lz") and not how.gathers and not integer else "point"
    sampler = replace(Sampler(not integer, mip, WRAPPING, "less"), **how.sampler)
    texture = probe.add(image, sampler)
    lanes = make_lanes(probe, how, texture, sampler)

    dmask = how.dmask or (1 if how.has("c") else 1 << probe.rng.randrange(4) if how.gathers else 15)
    element = ("i16" if integer else "half") if how.d16 else "float"
    intrinsic = how.operation.removesuffix("_g16").replace("get_lod", "getlod").replace("_", ".")
    if how.gathers and how.shape == "1d":
        # LLVM has no 1D gather, but a 1D sample has the same address.
        intrinsic = intrinsic.replace("gather4", "sample")
        probe.kernel.patches.append(
            (r"image_sample(.*)dmask:0xf", rf"image_gather4\1dmask:{dmask}")
        )
    if how.operation == "gather4h":
        intrinsic = "gather4.lz"
        probe.kernel.patches.append(("image_gather4_lz", "image_gather4h"))
    probe.kernel.read_image(
        element,
        4 if how.gathers else dmask.bit_count(),
        f"image.{intrinsic}.{image.type}",
        f"i32 {15 if how.gathers and how.shape == '1d' else dmask}",
        *address_operands(probe, how, lanes),
        *probe.kernel.descriptors(),
        f"i1 {int(how.unorm)}, i32 0, i32 0",
    )

    probe.mnemonic = f"image_{how.operation}"
    probe.without = list(how.without)
    probe.expected = {i: expected_values(how, lanes[i].lookup, dmask) for i in probe.lanes}
    probe.gives_floats = not integer
    blends = not how.gathers and (sampler.linear or "linear" in (sampler.mip, sampler.z_filter))
    probe.tolerance = FILTERED if blends or sampler.force_srgb or "srgb" in format_ else CONVERTED
    return probe


def variants(verb: str, lods: Sequence[str]) -> Iterator[str]:
    for compare, lod, offset in itertools.product(("", "_c"), lods, ("", "_o")):
        yield f"{verb}{compare}{lod}{offset}"


def every_mnemonic(target: Target) -> Iterator[tuple[str, Sample]]:
    """Each on the next shape that allows it. Half of the offsets are constants."""
    plain = ("", "_cl", "_l", "_b", "_b_cl", "_lz")
    gradients = ("_d", "_d_cl", "_cd", "_cd_cl")
    operations = [*variants("sample", plain + gradients), *variants("gather4", plain)]
    if target.gfx10:
        operations += [f"{name}_g16" for name in variants("sample", gradients)]
    shapes = itertools.cycle(SAMPLED_SHAPES[target.wave // 64 + target.gfx10 :] + SAMPLED_SHAPES)
    offsets = itertools.cycle([(3, -5, 2), None, (-8, 7, -1), None, None][target.wave // 64 :])
    for operation in operations:
        how = Sample(operation)
        for how.shape in shapes:
            gatherable = how.shape in ("2d", "2darray", "cube", "cubearray") or not how.gathers
            if gatherable and not how.has({"3d": "c", "cub": "o"}.get(how.shape[:3], "")):
                break
        how.offset = next(offsets) if how.has("o") else None
        yield f"{operation}-{how.shape}", how


def every_shape() -> Iterator[tuple[str, Sample]]:
    for shape in SAMPLED_SHAPES:
        for operation in ("sample", "sample_l", "sample_d"):
            yield f"shapes/{operation}-{shape}", Sample(operation, shape)
        yield (
            f"shapes/get_lod-{shape}",
            Sample("get_lod", shape, dmask=3, sampler={"mip": "linear"}),
        )
    for shape, number in itertools.product(("2d", "2darray", "cubearray"), ("uint", "sint")):
        for operation in ("sample_l", "gather4_lz"):
            if shape != "cubearray" or operation == "sample_l":
                yield f"{number}/{operation}-{shape}", Sample(operation, shape, f"16_16_{number}")


def sampler_states() -> Iterator[tuple[str, Sample]]:
    for mode in ("clamp", "mirror_once"):
        yield f"address/{mode}", Sample("sample_l", "3d", sampler={"address": (mode,) * 3})
    for colour in ("transparent", "black", "white"):
        state = {"address": ("border", "border", "wrap"), "border": colour}
        yield f"border/{colour}", Sample("sample_l", sampler=state)
    yield "border/gather4_l", Sample("gather4_l", sampler=state)
    yield "border/integer", Sample("sample_l", format="8_8_8_8_uint", sampler=state)
    black = {"address": ("border", "border", "wrap"), "border": "black"}
    for format_, swizzle, border_swizzle in (
        ("8_8_8_8_unorm", "zyxw", "zyxw"), ("8_8_8_8_unorm", "wzyx", "wzyx"),
        ("8_8_8_8_unorm", "yzwx", "xyzw"), ("8_unorm", "000x", "wxyz"), ("8_unorm", "xxx1", "xyzw"),
        ("8_8_uint", "xxxy", "xwyz"), ("1_5_5_5_unorm", "zyxw", "zyxw"),
    ):  # fmt: skip
        image = {"swizzle": swizzle, "border_swizzle": border_swizzle}
        # Hosts convert five bits loosely, which only a filter's tolerance allows for.
        for operation in ("sample_l", "gather4_lz")[: 1 if "5" in format_ else 2]:
            how = Sample(operation, "2d", format_, image, black)
            yield f"border/{operation}-{format_}-{swizzle}", how
    for operation, levels in (("sample_lz", 1), ("sample_l", 3), ("sample_d_o", 3)):
        for z_filter in ("point", "linear"):
            split = {"z_filter": z_filter, "linear": z_filter == "point"}
            how = Sample(operation, "3d", image={"levels": levels}, sampler=split)
            yield f"z-filter/{operation}-{z_filter}", how
    yield (
        "gather-offset-in-shader",
        Sample("gather4_lz_o", offset=(3, -5, 0), without=["image-gather-extended"]),
    )
    for compare in COMPARES:
        yield f"compare/{compare}", Sample("gather4_c_lz", sampler={"compare": compare})
    yield "compare/16-bit", Sample("sample_c_lz", format="16_unorm")
    limits = {"min_lod": 0.75, "max_lod": 1.25, "lod_bias": -1}
    for operation in ("sample_l", "sample_l_o", "gather4_l", "sample_d_cl"):
        yield f"lod-limits/{operation}", Sample(operation, sampler=limits)
    biased = Sample("sample_d_cl", sampler={"lod_bias": 1}, without=["image-min-lod"])
    yield "lod-limits/clamp-in-shader", biased
    yield "no-mips/sample_l_o", Sample("sample_l_o", sampler={"mip": "none"})
    yield "no-mips/sample_o", Sample("sample_o", image={"levels": 1})
    yield "no-mips/gather4", Sample("gather4", image={"levels": 1})
    yield "far-offset/sample_l_o", Sample("sample_l_o", offset=(31, -32, 0))
    yield "far-offset/gather4_lz_o", Sample("gather4_lz_o", offset=(-20, 9, 0))
    yield "force-srgb", Sample("sample_lz", format="8_8_8_8_unorm", sampler={"force_srgb": True})
    yield (
        "cube-seams",
        Sample("sample_lz", "cube", sampler={"seamless": False, "address": ("clamp",) * 3}),
    )

    odd = {"width": 13, "height": 7, "levels": 1}
    point = {"linear": False, "mip": "none"}
    yield "unnormalized/linear", Sample("sample_lz", image=odd, sampler={"unnormalized": True})
    yield (
        "unnormalized/point",
        Sample("sample_lz", image=odd, sampler={**point, "unnormalized": True}),
    )
    yield "unnormalized/instruction", Sample("sample_d", "2darray", unorm=True)
    yield "unnormalized/gather", Sample("gather4_lz", unorm=True)


def filtered_by_the_shader() -> Iterator[tuple[str, Sample]]:
    """What no sampler of Vulkan's can do."""
    for mode in ("half_border", "mirror_once_half_border", "mirror_once_border"):
        for operation, shape, colour in (
            ("sample_l", "3d", "white"), ("sample_d_o", "2darray", "black"),
            ("gather4_l", "2d", "transparent"), ("sample_c_lz", "1d", "white"),
        ):  # fmt: skip
            state = {"address": (mode, mode, "mirror"), "border": colour}
            yield f"{mode}/{operation}", Sample(operation, shape, sampler=state)
    for operation, shape, format_ in (
        ("sample_c_lz", "2d", "8_8_8_8_unorm"), ("sample_c_l", "2darray", "16_16_float"),
        ("gather4_c_lz_o", "2d", "8_unorm"), ("sample_c_d", "cube", "16_float"),
        ("sample_c_l", "3d", "32_float"), ("sample_c", "2d", "10_10_10_2_unorm"),
    ):  # fmt: skip
        yield f"compare/{operation}-{format_}", Sample(operation, shape, format_)
    for compare in COMPARES:
        how = Sample("gather4_c_lz", format="16_16_float", sampler={"compare": compare})
        yield f"compare/colour-{compare}", how
    for shape in SAMPLED_SHAPES:
        yield f"no-format/{shape}", Sample("sample_l", shape, "10_10_10_2_unorm")
    for colour, swizzle in (("white", "xyzw"), ("black", "xyzw"), ("black", "wzyx")):
        state = {"address": ("border", "border", "wrap"), "border": colour}
        image = {"swizzle": swizzle, "border_swizzle": swizzle}
        for operation, number in (("sample_b", "unorm"), ("sample_l", "uint")):
            how = Sample(operation, "2d", f"10_10_10_2_{number}", image, state)
            yield f"no-format/{operation}-{colour}-{swizzle}", how
    # On a smaller level, an offset would take the footprint to a corner.
    yield "cube-offset/sample_lz_o", Sample("sample_lz_o", "cube", offset=(1, -1, 0))
    yield "cube-offset/gather4_lz_o", Sample("gather4_lz_o", "cubearray", offset=(-1, 1, 0))
    seams = {"seamless": False, "address": ("clamp", "wrap", "clamp")}
    yield "cube-seams/gather4_l", Sample("gather4_l", "cube", sampler=seams)
    yield "cube-seams/sample_l_o", Sample("sample_l_o", "cube", sampler=seams)


def descriptor_fields(target: Target) -> Iterator[tuple[str, Sample]]:
    for dmask in (0b0001, 0b0110, 0b1011, 0b1000):
        yield f"dmask/{dmask:04b}", Sample("sample_lz", dmask=dmask)
    for swizzle in ("wzyx", "xxx1", "0y1x"):
        yield f"swizzle/sample-{swizzle}", Sample("sample_lz", image={"swizzle": swizzle})
        yield f"swizzle/gather-{swizzle}", Sample("gather4_lz", image={"swizzle": swizzle})
    view = {"base_level": 1, "levels": 2, "base_layer": 2, "layers": 2}
    yield "view/levels-and-layers", Sample("sample_l", "2darray", image=view)
    yield "view/gather", Sample("gather4_l", "2darray", image=view)
    yield "view/second-cube", Sample("sample_l", "cube", image={"base_layer": 6})

    for operation in ("gather4_lz", "gather4_l", "gather4_c_lz_o"):
        yield f"1d/{operation}", Sample(operation, "1d")
    for format_ in ("10_11_11_uint", "11_11_10_sint", "10_10_10_2_uint", "2_10_10_10_sint"):
        for operation in ("sample_l", "gather4_lz"):
            yield (
                f"packed/{operation}-{format_}",
                Sample(operation, "2d", format_, {"swizzle": "zyxw"}),
            )
    yield (
        "packed/scaled",
        Sample("sample_lz", format="8_8_sscaled", sampler={"linear": False, "mip": "none"}),
    )
    yield "packed/wide-gather", Sample("gather4_lz", format="16_16_16_16_uscaled", dmask=8)
    if not target.gfx10:
        return
    for shape in ("2d", "2darray"):
        yield f"gather4h-{shape}", Sample("gather4h", shape)
    for operation, shape in (
        ("sample_lz", "1d"), ("sample_l", "2d"), ("sample_l", "3d"), ("sample_b_cl", "2darray"),
        ("sample_c_b_o", "2d"), ("sample_d", "3d"), ("sample_d_cl_g16", "3d"),
        ("sample_l", "cubearray"), ("sample_c_d_g16", "1darray"), ("gather4_c_l_o", "2darray"),
    ):  # fmt: skip
        yield f"a16/{operation}-{shape}", Sample(operation, shape, a16=True)
    for dmask in (0b0100, 0b1001, 0b0111, 0b1111):
        yield f"d16/sample-{dmask:04b}", Sample("sample_l", dmask=dmask, d16=True)
    yield "d16/gather", Sample("gather4_lz", format="8_8_8_8_unorm", d16=True)
    yield "d16/integer", Sample("sample_lz", format="8_8_8_8_uint", d16=True)


def in_pixel_shaders(target: Target) -> Iterator[tuple[str, Sample]]:
    """Where the host takes the derivatives."""
    others = [(name, how) for name, how in every_shape() if name.startswith("shapes")]
    others += [(name, how) for name, how in sampler_states() if name.startswith("no-mips")]
    others.append(("biased-clamp", Sample("sample_b_cl", sampler={"lod_bias": 1})))
    others.append(("z-filter", Sample("sample_b", "3d", sampler={"z_filter": "point"})))
    others += filtered_by_the_shader()
    for name, how in [*every_mnemonic(target), *others]:
        if how.implicit or how.operation == "sample_cd":
            yield f"pixel/{name}", replace(how, pixel=True)


def sampling_cases(target: Target, everything: bool) -> Iterator[Probe]:
    families = [every_mnemonic(target)]
    if everything:
        families += [every_shape(), sampler_states(), descriptor_fields(target)]
        families.append(filtered_by_the_shader())
        families.append(in_pixel_shaders(target))
    for name, how in itertools.chain(*families):
        yield sample_case(name, target, how)
