"""Compiles a program with RADV's null device, and reads the result out of the driver.

The pipeline cache and the pipeline object are private to one release of Mesa, on x86-64.
"""

import ctypes
import functools
import os
import struct as binary
import threading
from dataclasses import dataclass
from typing import Any

from .program import Program
from .vulkan import Driver, struct

MESA_VERSION = (22, 3, 6)
STAGE_BITS = {"vertex": "VERTEX", "pixel": "FRAGMENT", "compute": "COMPUTE"}
STAGE_SLOTS = {"vertex": 0, "pixel": 4, "compute": 5}
#: The source and destination factors of each way to blend.
BLENDS = {
    "none": ("ONE", "ZERO"),
    "add": ("ONE", "ONE"),
    "alpha": ("SRC_ALPHA", "ONE_MINUS_SRC_ALPHA"),
    "dual": ("ONE", "SRC1_COLOR"),
}

# RADV takes its settings from the environment, which all threads share.
environment_lock = threading.Lock()


@dataclass(frozen=True)
class Gpu:
    arch: str
    wave: int
    ngg: bool = False

    def environment(self) -> dict[str, str]:
        return {
            "RADV_FORCE_FAMILY": {"gfx700": "bonaire", "gfx1030": "navi21"}[self.arch],
            "RADV_DEBUG": "nonggc" if self.ngg else "nongg",
            "RADV_PERFTEST": "gewave32,pswave32" if self.wave == 32 else "",
            "MESA_SHADER_CACHE_DISABLE": "true",
            "MESA_VK_IGNORE_CONFORMANCE_WARNING": "true",
        }


class Binary:
    """One stage's record in the pipeline cache."""

    def __init__(self, record: bytes) -> None:
        config = binary.unpack_from("<13I", record, 12)
        self.scratch_bytes_per_wave, self.rsrc1, self.rsrc2, self.rsrc3 = config[9:13]
        self.inline_constants: int = binary.unpack_from("<Q", record, 64)[0]
        self.wave = record[83]
        self.ngg = bool(record[192])
        # Where each kind of user data goes: the first user SGPR or -1, and how many.
        self.sets = [(first, n) for first, n in binary.iter_unpack("<bB", record[88:152])]
        self.user_data = [(first, n) for first, n in binary.iter_unpack("<bB", record[152:188])]
        self.vertex_buffers_used: int = binary.unpack_from("<I", record, 436)[0]
        size, _, _, _, statistics = binary.unpack_from("<5I", record, 1304)
        self.code = record[1324 + statistics :][:size]


@dataclass
class Compiled:
    stages: dict[str, Binary]
    #: By set and binding, where the descriptor lies in its set.
    offsets: dict[tuple[int, int], int]
    #: By dword address.
    context_registers: dict[int, int]


def read_cache(data: bytes, stages: list[str]) -> dict[str, Binary]:
    sizes = binary.unpack_from("<14I", data, 52)
    starts = {stage: 232 + sum(sizes[: STAGE_SLOTS[stage]]) for stage in stages}
    return {s: Binary(data[start:][: sizes[STAGE_SLOTS[s]]]) for s, start in starts.items()}


def read_context_registers(pipeline: int) -> dict[int, int]:
    """Replays the SET_CONTEXT_REG packets that binding the pipeline would send."""
    count, _, address = binary.unpack("<IIQ", ctypes.string_at(pipeline + 248, 16))
    words = binary.unpack(f"<{count}I", ctypes.string_at(address, 4 * count))
    registers: dict[int, int] = {}
    at = 0
    while at < count:
        length = (words[at] >> 16 & 0x3FFF) + 2
        if words[at] >> 8 & 0xFF == 0x69:
            first = 0xA000 + (words[at + 1] & 0xFFFF)
            registers.update(enumerate(words[at + 2 : at + length], first))
        at += length
    return registers


class NullDevice:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.driver = Driver("libvulkan_radeon.so")
        # Only an engine of this name is told where descriptors lie in their sets.
        application = struct("ApplicationInfo", pEngineName=b"vkd3d", apiVersion=1 << 22 | 3 << 12)
        instance = struct("InstanceCreateInfo", pApplicationInfo=application)
        self.driver.instance = self.driver.create("Instance", instance)
        found = (ctypes.c_void_p * 1)()
        self.driver.call("EnumeratePhysicalDevices", self.driver.instance, ctypes.c_int(1), found)
        physical = ctypes.c_void_p(found[0])
        self.check_version(physical)
        self.device = self.driver.create("Device", physical, struct("DeviceCreateInfo"))

    def check_version(self, physical: ctypes.c_void_p) -> None:
        properties = (ctypes.c_uint32 * 256)()
        self.driver.call("GetPhysicalDeviceProperties", physical, properties)
        found = (properties[1] >> 22, properties[1] >> 12 & 0x3FF, properties[1] & 0xFFF)
        if found != MESA_VERSION:
            raise ValueError(f"this tool needs RADV {MESA_VERSION}, as in Debian 12, not {found}")

    def create(self, name: str, /, **members: Any) -> ctypes.c_void_p:
        return self.driver.create(name, self.device, struct(name + "CreateInfo", **members))

    def create_layout(self, program: Program, offsets: dict[tuple[int, int], int]) -> Any:
        every_stage = 0x7FFFFFFF
        layouts = []
        for number in range(max((r.set + 1 for r in program.resources), default=0)):
            members = [resource for resource in program.resources if resource.set == number]
            bindings = [
                struct(
                    "DescriptorSetLayoutBinding",
                    binding=resource.binding,
                    descriptorType="DESCRIPTOR_TYPE_" + resource.kind,
                    descriptorCount=resource.count,
                    stageFlags=every_stage,
                )
                for resource in members
            ]
            layout = self.create(
                "DescriptorSetLayout", bindingCount=len(bindings), pBindings=bindings
            )
            layouts.append(layout)
            for resource in members:
                offsets[number, resource.binding] = self.descriptor_offset(layout, resource.binding)
        push = struct("PushConstantRange", stageFlags=every_stage, size=len(program.push_constants))
        return self.create(
            "PipelineLayout",
            setLayoutCount=len(layouts),
            pSetLayouts=layouts,
            pushConstantRangeCount=int(push.size > 0),
            pPushConstantRanges=push,
        )

    def descriptor_offset(self, layout: ctypes.c_void_p, binding: int) -> int:
        asked = struct(
            "DescriptorSetBindingReferenceVALVE", descriptorSetLayout=layout, binding=binding
        )
        told = struct("DescriptorSetLayoutHostMappingInfoVALVE")
        self.driver.call("GetDescriptorSetLayoutHostMappingInfoVALVE", self.device, asked, told)
        return int(told.descriptorOffset)

    def describe_stage(self, stage: str, spirv: bytes) -> Any:
        wave = struct(
            "PipelineShaderStageRequiredSubgroupSizeCreateInfo", requiredSubgroupSize=self.gpu.wave
        )
        return struct(
            "PipelineShaderStageCreateInfo",
            pNext=wave if stage == "compute" else ctypes.c_void_p(),
            stage=f"SHADER_STAGE_{STAGE_BITS[stage]}_BIT",
            module=self.create("ShaderModule", codeSize=len(spirv), pCode=spirv),
            pName=b"main",
        )

    def compile(self, program: Program) -> Compiled:
        offsets: dict[tuple[int, int], int] = {}
        layout = self.create_layout(program, offsets)
        stages = [self.describe_stage(stage, m.spirv) for stage, m in program.modules.items()]
        if "compute" in program.modules:
            kind, state = "Compute", {"stage": stages[0]}
        else:
            kind, state = "Graphics", {"stageCount": 2, "pStages": stages, **fixed_state(program)}
        cache = self.create("PipelineCache")
        info = struct(kind + "PipelineCreateInfo", layout=layout, **state)
        pipeline = self.driver.create(kind + "Pipelines", self.device, cache, 1, info)
        size = ctypes.c_size_t()
        self.driver.call("GetPipelineCacheData", self.device, cache, size, None)
        data = ctypes.create_string_buffer(size.value)
        self.driver.call("GetPipelineCacheData", self.device, cache, size, data)
        registers = read_context_registers(pipeline.value or 0) if kind == "Graphics" else {}
        return Compiled(read_cache(data.raw, list(program.modules)), offsets, registers)


def vertex_input_state(program: Program) -> Any:
    buffers = list(enumerate(program.vertex_buffers))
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


def fixed_state(program: Program) -> dict[str, Any]:
    """As much of a graphics pipeline's state as changes its shaders or their registers."""
    targets = program.targets.values()
    return {
        "pNext": struct(
            "PipelineRenderingCreateInfo",
            colorAttachmentCount=len(targets),
            pColorAttachmentFormats=[target.format.vulkan_name for target in targets],
            depthAttachmentFormat="FORMAT_D32_SFLOAT" if program.has_depth else 0,
        ),
        "pVertexInputState": vertex_input_state(program),
        "pInputAssemblyState": struct(
            "PipelineInputAssemblyStateCreateInfo", topology="PRIMITIVE_TOPOLOGY_TRIANGLE_LIST"
        ),
        "pViewportState": struct(
            "PipelineViewportStateCreateInfo", viewportCount=1, scissorCount=1
        ),
        "pRasterizationState": struct("PipelineRasterizationStateCreateInfo", lineWidth=1),
        "pMultisampleState": struct(
            "PipelineMultisampleStateCreateInfo", rasterizationSamples=program.get("samples", 1)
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


@functools.cache
def null_device(gpu: Gpu) -> NullDevice:
    """Making a device costs far more than compiling a shader with it."""
    os.environ.update(gpu.environment())
    try:
        return NullDevice(gpu)
    finally:
        for name in gpu.environment():
            del os.environ[name]


def compile_program(program: Program, gpu: Gpu) -> Compiled:
    with environment_lock:
        return null_device(gpu).compile(program)
