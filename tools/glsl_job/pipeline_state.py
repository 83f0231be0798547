"""As much of a graphics pipeline's fixed state as changes its shaders or their registers."""

from typing import Any

from .program import CULL_MODES, TOPOLOGIES, Draw
from .vulkan import struct

#: The source and destination factors of each way to blend.
BLENDS = {
    "none": ("ONE", "ZERO"),
    "add": ("ONE", "ONE"),
    "alpha": ("SRC_ALPHA", "ONE_MINUS_SRC_ALPHA"),
    "dual": ("ONE", "SRC1_COLOR"),
}


def vertex_input_state(draw: Draw) -> Any:
    buffers = list(enumerate(draw.vertex_buffers))
    bindings = [
        struct("VertexInputBindingDescription", binding=i, stride=b.stride, inputRate=b.instanced)
        for i, b in buffers
    ]
    attributes = [
        struct(
            "VertexInputAttributeDescription",
            location=location,
            binding=index,
            format=element.vulkan_name,
            offset=offset,
        )
        for index, buffer in buffers
        for location, element, offset in buffer.attributes
    ]
    return struct(
        "PipelineVertexInputStateCreateInfo",
        vertexBindingDescriptionCount=len(bindings),
        pVertexBindingDescriptions=bindings,
        vertexAttributeDescriptionCount=len(attributes),
        pVertexAttributeDescriptions=attributes,
    )


def blend_state(blend: str) -> Any:
    source, destination = ("BLEND_FACTOR_" + factor for factor in BLENDS[blend])
    return struct(
        "PipelineColorBlendAttachmentState",
        blendEnable=blend != "none",
        srcColorBlendFactor=source,
        dstColorBlendFactor=destination,
        srcAlphaBlendFactor=source,
        dstAlphaBlendFactor=destination,
        colorWriteMask=15,
    )


def fixed_state(draw: Draw) -> dict[str, Any]:
    targets, viewports = draw.targets.values(), len(draw.viewports) or 1
    return {
        "pNext": struct(
            "PipelineRenderingCreateInfo",
            colorAttachmentCount=len(targets),
            pColorAttachmentFormats=[target.format.vulkan_name for target in targets],
            depthAttachmentFormat="FORMAT_D32_SFLOAT" if draw.depth else 0,
        ),
        "pVertexInputState": vertex_input_state(draw),
        "pInputAssemblyState": struct(
            "PipelineInputAssemblyStateCreateInfo",
            topology="PRIMITIVE_TOPOLOGY_" + TOPOLOGIES[draw.topology].vulkan_name,
        ),
        "pTessellationState": struct(
            "PipelineTessellationStateCreateInfo", patchControlPoints=draw.patch_size
        ),
        "pViewportState": struct(
            "PipelineViewportStateCreateInfo", viewportCount=viewports, scissorCount=viewports
        ),
        "pRasterizationState": struct(
            "PipelineRasterizationStateCreateInfo",
            cullMode=CULL_MODES.index(draw.cull),
            lineWidth=1,
        ),
        "pMultisampleState": struct(
            "PipelineMultisampleStateCreateInfo", rasterizationSamples=draw.samples
        ),
        "pDepthStencilState": struct("PipelineDepthStencilStateCreateInfo"),
        "pColorBlendState": struct(
            "PipelineColorBlendStateCreateInfo",
            attachmentCount=len(targets),
            pAttachments=[blend_state(target.blend) for target in targets],
        ),
        "pDynamicState": struct(
            "PipelineDynamicStateCreateInfo",
            dynamicStateCount=2,
            pDynamicStates=["DYNAMIC_STATE_VIEWPORT", "DYNAMIC_STATE_SCISSOR"],
        ),
    }
