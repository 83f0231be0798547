"""The words that RADV puts in a descriptor set."""

from conformance import descriptors

from .inputs import Image, Sampler
from .reflect import Resource

#: In bytes, from one element of an array to the next.
STRIDES = {
    "SAMPLER": 16,
    "COMBINED_IMAGE_SAMPLER": 96,
    "SAMPLED_IMAGE": 64,
    "STORAGE_IMAGE": 32,
    "UNIFORM_TEXEL_BUFFER": 16,
    "STORAGE_TEXEL_BUFFER": 16,
    "UNIFORM_BUFFER": 16,
    "STORAGE_BUFFER": 16,
    "INPUT_ATTACHMENT": 64,
    "ACCELERATION_STRUCTURE_KHR": 16,
}


def buffer_words(address: int, records: int, gfx10: bool, stride: int = 0) -> list[int]:
    gfx10_flags = 0x11016FAC if stride else 0x31016FAC
    return [address, stride << 16, records, gfx10_flags if gfx10 else 0x27FAC]


def sampler_words(sampler: Sampler) -> list[int]:
    mode = {"repeat": "wrap"}.get(sampler.wrap, sampler.wrap)
    linear = sampler.filter == "linear"
    return descriptors.Sampler(
        linear=linear,
        mip="linear" if linear else "point",
        address=(mode, mode, mode),
        compare="lequal" if sampler.shadow else "never",
        truncates=not linear,
    ).words()


def image_words(resource: Resource, image: Image, address: int, gfx10: bool) -> list[int]:
    """For a texel buffer too."""
    width, height, third = image.size
    element = image.data.format
    swizzle = "xyzw"[: element.channels] + "0001"[element.channels :]
    if resource.shape == "buffer":
        texels = descriptors.TexelBuffer(address, width, element.size, element.amd_name, swizzle)
        return texels.words(gfx10)
    shape, multisampled = image.shape or resource.shape, image.samples > 1
    shape = "cube" if "cube" in shape else shape.replace("_", "")
    stores_to_cube = shape == "cube" and resource.kind == "STORAGE_IMAGE"
    words = descriptors.Image(
        address=address,
        width=width,
        height=height,
        depth=third if shape == "3d" else 1,
        layers=1 if shape == "3d" else third,
        type="2darray" if stores_to_cube else shape + "msaa" * multisampled,
        format=element.amd_name,
        swizzle=swizzle,
        levels=image.levels,
        samples=image.samples,
    ).words(gfx10)
    # The T# of an FMASK follows. A null one says that each sample is in its own place.
    no_fmask = [0] * 8
    if resource.kind == "COMBINED_IMAGE_SAMPLER":
        return words + no_fmask + [0] * 4 + sampler_words(image.sampler)
    return words + no_fmask if multisampled and resource.kind != "STORAGE_IMAGE" else words
