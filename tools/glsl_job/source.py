"""Describes a program's resources in Vulkan's terms, for the job that runs the GLSL itself."""

from typing import Any

from .inputs import Data, Image, Sampler
from .program import Program, VertexBuffer
from .reflect import Resource
from .vulkan import constant

ADDRESS_MODES = {"repeat": "REPEAT", "mirror": "MIRRORED_REPEAT", "clamp": "CLAMP_TO_EDGE"}

#: The kinds of descriptor that the runner can't give to a source.
UNAVAILABLE = {
    "INPUT_ATTACHMENT": "an input attachment",
    "ACCELERATION_STRUCTURE_KHR": "an acceleration structure",
}


def why_no_source(program: Program) -> str | None:
    """What the program has that keeps its SPIR-V from being run directly."""
    return next((UNAVAILABLE[r.kind] for r in program.resources if r.kind in UNAVAILABLE), None)


def describe_sampler(sampler: Sampler) -> dict[str, Any]:
    return {
        "linear": sampler.filter == "linear",
        "vk_address_mode": constant("SAMPLER_ADDRESS_MODE_" + ADDRESS_MODES[sampler.wrap]),
        "shadow": sampler.shadow,
    }


def describe_image(image: Image, shape: str) -> dict[str, Any]:
    width, height, third = image.size
    element = image.data.format
    depth_format = {16: "FORMAT_D16_UNORM", 32: "FORMAT_D32_SFLOAT"}
    view = "1d" if shape == "buffer" else shape
    return {
        "vk_format": constant(
            depth_format[element.bits] if image.sampler.shadow else element.vulkan_name
        ),
        "vk_view_type": constant("IMAGE_VIEW_TYPE_" + view.upper()),
        "extent": (width, height, third if shape == "3d" else 1),
        "layers": 1 if shape == "3d" else third,
        "levels": image.levels,
        "texel_bytes": element.size,
    } | ({"samples": image.samples} if image.samples > 1 else {})


def describe_binding(
    resource: Resource, contents: Data | Image | Sampler, address: int
) -> dict[str, Any]:
    kind = constant("DESCRIPTOR_TYPE_" + resource.kind)
    binding: dict[str, Any] = {"set": resource.set, "binding": resource.binding, "vk_type": kind}
    if isinstance(contents, Sampler):
        return binding | {"sampler": describe_sampler(contents)}
    if isinstance(contents, Image):
        binding["image"] = describe_image(contents, contents.shape or resource.shape)
        binding["sampler"] = describe_sampler(contents.sampler)
        contents = contents.data
    return binding | {"address": hex(address), "size": contents.size}


def describe_vertex_buffer(buffer: VertexBuffer, address: int) -> dict[str, Any]:
    return {
        "address": hex(address),
        "size": len(buffer.data),
        "stride": buffer.stride,
        "instanced": buffer.instanced,
        "attributes": [
            {"location": location, "vk_format": constant(element.vulkan_name), "offset": offset}
            for location, element, offset in buffer.attributes
        ],
    }
