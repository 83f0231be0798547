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

from .pipeline_state import fixed_state
from .program import Program
from .radv_binary import Binary, read_cache
from .vulkan import Driver, struct

MESA_VERSION = (22, 3, 6)
STAGE_BITS = {
    "vertex": "VERTEX",
    "hull": "TESSELLATION_CONTROL",
    "domain": "TESSELLATION_EVALUATION",
    "geometry": "GEOMETRY",
    "pixel": "FRAGMENT",
    "compute": "COMPUTE",
}

# RADV takes its settings from the environment, which all threads share.
environment_lock = threading.Lock()


@dataclass(frozen=True)
class Gpu:
    arch: str
    wave: int
    ngg: bool = False
    #: Lets RADV add its culling code to an NGG shader, where it sees fit.
    ngg_culling: bool = False
    #: Compiles with LLVM in place of ACO.
    llvm: bool = False
    #: Intersects rays in plain instructions, as it must for gfx700.
    software_rays: bool = False

    def environment(self) -> dict[str, str]:
        geometry = [] if self.ngg_culling else ["nonggc" if self.ngg else "nongg"]
        tests = ["gewave32", "pswave32"] * (self.wave == 32)
        tests += ["emulate_rt"] * (self.software_rays or self.arch == "gfx700")
        return {
            "RADV_FORCE_FAMILY": {"gfx700": "bonaire", "gfx1030": "navi21"}[self.arch],
            "RADV_DEBUG": ",".join(geometry + ["llvm"] * self.llvm),
            "RADV_PERFTEST": ",".join(tests),
            "MESA_SHADER_CACHE_DISABLE": "true",
            "MESA_VK_IGNORE_CONFORMANCE_WARNING": "true",
        }


@dataclass
class Compiled:
    #: By the job's key, in pipeline order. Merged code is under the later stage's.
    stages: dict[str, Binary]
    #: By set and binding, where the descriptor lies in its set.
    offsets: dict[tuple[int, int], int]
    #: By dword address.
    registers: dict[int, int]


def read_registers(pipeline: int) -> dict[int, int]:
    """Replays the packets that binding the pipeline would send."""
    shader = replay(pipeline + 224, opcode=0x76, base=0x2C00)
    return shader | replay(pipeline + 248, opcode=0x69, base=0xA000)


def replay(stream: int, opcode: int, base: int) -> dict[int, int]:
    count, _, address = binary.unpack("<IIQ", ctypes.string_at(stream, 16))
    words = binary.unpack(f"<{count}I", ctypes.string_at(address, 4 * count))
    registers: dict[int, int] = {}
    at = 0
    while at < count:
        length = (words[at] >> 16 & 0x3FFF) + 2
        if words[at] >> 8 & 0xFF == opcode:
            first = base + (words[at + 1] & 0xFFFF)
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
            kind = "Graphics"
            state = {"stageCount": len(stages), "pStages": stages, **fixed_state(program.draw)}
        cache = self.create("PipelineCache")
        info = struct(kind + "PipelineCreateInfo", layout=layout, **state)
        pipeline = self.driver.create(kind + "Pipelines", self.device, cache, 1, info)
        size = ctypes.c_size_t()
        self.driver.call("GetPipelineCacheData", self.device, cache, size, None)
        data = ctypes.create_string_buffer(size.value)
        self.driver.call("GetPipelineCacheData", self.device, cache, size, data)
        registers = read_registers(pipeline.value or 0) if kind == "Graphics" else {}
        return Compiled(read_cache(data.raw), offsets, registers)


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
    if gpu.llvm and gpu.arch == "gfx700":
        if program.draw.vertex_buffers:
            raise ValueError("for gfx700, RADV's LLVM compiler loads vertex attributes wrongly")
        if any(module.reads_group_count for module in program.modules.values()):
            raise ValueError("for gfx700, RADV's LLVM compiler crashes on gl_NumWorkGroups")
    with environment_lock:
        return null_device(gpu).compile(program)
