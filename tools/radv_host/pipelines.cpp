#include "radv_host/pipelines.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "support/bytes.hpp"

namespace relane::radv {
namespace {

std::map<VkPipeline, Pipeline> pipelines;

StageBinary read_record(Stage stage, Bytes record) {
  constexpr u64 kScratch = 48, kInlinePush = 64, kWaveSize = 83, kSets = 88, kArguments = 152;
  constexpr u64 kNgg = 192, kUsedAttributes = 436;
  constexpr u64 kCodeSize = 1304, kStatisticsSize = 1320, kData = 1324;
  const Bytes code = record.subspan(kData + load_le<u32>(record, kStatisticsSize),
                                    load_le<u32>(record, kCodeSize));
  return {.stage = stage,
          .wave_size = load_le<u8>(record, kWaveSize),
          .ngg = load_le<u8>(record, kNgg) != 0,
          .scratch_bytes_per_wave = load_le<u32>(record, kScratch),
          .code = {code.begin(), code.end()},
          .arguments = std::bit_cast<Arguments>(
              load_le<std::array<u8, sizeof(Arguments)>>(record, kArguments)),
          .sets = std::bit_cast<std::array<UserSgprs, 32>>(
              load_le<std::array<u8, 32 * sizeof(UserSgprs)>>(record, kSets)),
          .inline_push_mask = load_le<u64>(record, kInlinePush),
          .used_attributes = load_le<u32>(record, kUsedAttributes)};
}

/// A cache that holds one pipeline lists a size for each stage, and then has their records.
std::vector<StageBinary> read_cache(Bytes cache) {
  constexpr u64 kSizes = 52, kRecords = 232;
  constexpr std::array kRecordStages{Stage::Vertex,   Stage::Hull,  Stage::Domain,
                                     Stage::Geometry, Stage::Pixel, Stage::Compute};
  std::vector<StageBinary> stages;
  u64 offset = kRecords;
  for (u64 record = 0; record < kRecordStages.size(); ++record) {
    const auto size = load_le<u32>(cache, kSizes + record * sizeof(u32));
    if (size != 0)
      stages.push_back(read_record(kRecordStages[record], cache.subspan(offset, size)));
    offset += size;
  }
  return stages;
}

/// Replays the packets that binding the pipeline would send.
std::vector<RegisterValue> read_registers(VkPipeline handle) {
  struct CommandStream {
    u32 dwords;
    u32 capacity;
    const u32* packets;
  };
  constexpr u64 kShaderStream = 224, kContextStream = 248;
  constexpr u32 kSetContextReg = 0x69, kSetShReg = 0x76;
  const Bytes object(reinterpret_cast<const std::byte*>(handle),
                     kContextStream + sizeof(CommandStream));
  std::vector<RegisterValue> registers;
  for (const u64 place : {kShaderStream, kContextStream}) {
    const auto stream = load_le<CommandStream>(object, place);
    for (std::span rest(stream.packets, stream.dwords); !rest.empty();) {
      const u32 count = bit_field(rest[0], 16, 14);
      const u32 opcode = bit_field(rest[0], 8, 8);
      const u32 first = (opcode == kSetShReg ? 0x2c00 : 0xa000) + bit_field(rest[1], 0, 16);
      for (u32 i = 0; i < count && (opcode == kSetShReg || opcode == kSetContextReg); ++i) {
        registers.push_back({Register{first + i}, rest[2 + i]});
      }
      rest = rest.subspan(count + 2);
    }
  }
  return registers;
}

void read_fixed_state(const VkGraphicsPipelineCreateInfo& info, Pipeline& pipeline) {
  interp::DrawState& state = pipeline.state;
  switch (info.pInputAssemblyState->topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST: state.topology = isa::PrimitiveType::Points; break;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST: state.topology = isa::PrimitiveType::Triangles; break;
    default: state.topology = isa::PrimitiveType::TriangleStrip;
  }
  state.cull = static_cast<interp::Cull>(info.pRasterizationState->cullMode);
  state.samples = info.pMultisampleState->rasterizationSamples;
  // The validation layers drop it from a pipeline with no depth attachment.
  if (const auto* depth = info.pDepthStencilState) {
    state.depth_compare = static_cast<interp::DepthCompare>(depth->depthCompareOp);
  }
  const VkPipelineViewportStateCreateInfo& view = *info.pViewportState;
  for (const VkViewport& port : std::span(view.pViewports, view.viewportCount)) {
    state.viewports.push_back({port.x, port.y, port.width, port.height});
  }
  const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
  std::copy_n(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount,
              std::back_inserter(pipeline.vertex_bindings));
  std::copy_n(input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount,
              std::back_inserter(pipeline.attributes));
  std::ranges::sort(pipeline.attributes, {}, &VkVertexInputAttributeDescription::location);
}

bool is_drawable(const VkGraphicsPipelineCreateInfo& info) {
  const VkPrimitiveTopology topology = info.pInputAssemblyState->topology;
  return info.stageCount == 2 && info.pDynamicState == nullptr &&
         (topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ||
          topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST ||
          topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
}

void save_code(const std::filesystem::path& folder, const StageBinary& binary) {
  const char* const name = binary.stage == Stage::Compute ? "compute.aco"
                           : binary.stage == Stage::Pixel ? "pixel.aco"
                                                          : "vertex.aco";
  std::ofstream(folder / name, std::ios::binary)
      .write(reinterpret_cast<const char*>(binary.code.data()), std::ssize(binary.code));
}

template <typename Create, typename Info>
VkResult compile(VkDevice device, Create create, const Info& info, VkPipeline& handle) {
  const VkPipelineCacheCreateInfo empty{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  VkPipelineCache cache = VK_NULL_HANDLE;
  VkResult result = RADV_ORIGINAL(vkCreatePipelineCache)(device, &empty, nullptr, &cache);
  if (result == VK_SUCCESS) result = create(device, cache, 1, &info, nullptr, &handle);
  if (result == VK_SUCCESS) {
    size_t size = 0;
    RADV_ORIGINAL(vkGetPipelineCacheData)(device, cache, &size, nullptr);
    std::vector<std::byte> data(size);
    result = RADV_ORIGINAL(vkGetPipelineCacheData)(device, cache, &size, data.data());
    pipelines[handle] = {.stages = read_cache(data), .registers = read_registers(handle)};
    if (const char* const folder = code_folder()) {
      for (const StageBinary& binary : pipelines[handle].stages) save_code(folder, binary);
    }
  }
  RADV_ORIGINAL(vkDestroyPipelineCache)(device, cache, nullptr);
  return result;
}

VkResult create_compute(VkDevice device, VkPipelineCache, u32 count,
                        const VkComputePipelineCreateInfo* info, const VkAllocationCallbacks*,
                        VkPipeline* handle) {
  if (count != 1) return VK_ERROR_UNKNOWN;
  return compile(device, RADV_ORIGINAL(vkCreateComputePipelines), *info, *handle);
}

VkResult create_graphics(VkDevice device, VkPipelineCache, u32 count,
                         const VkGraphicsPipelineCreateInfo* info, const VkAllocationCallbacks*,
                         VkPipeline* handle) {
  if (count != 1 || !is_drawable(*info)) return VK_ERROR_UNKNOWN;
  const VkResult result = compile(device, RADV_ORIGINAL(vkCreateGraphicsPipelines), *info, *handle);
  if (result == VK_SUCCESS) read_fixed_state(*info, pipelines.at(*handle));
  return result;
}

void destroy_pipeline(VkDevice device, VkPipeline handle, const VkAllocationCallbacks*) {
  pipelines.erase(handle);
  RADV_ORIGINAL(vkDestroyPipeline)(device, handle, nullptr);
}

}  // namespace

u32 Pipeline::register_value(Register address) const {
  const auto found = std::ranges::find(registers, address, &RegisterValue::address);
  return found != registers.end() ? found->value : 0;
}

const char* code_folder() { return std::getenv("RELANE_RADV_CODE_FOLDER"); }

EntryPoints pipeline_entry_points() {
  return {RADV_REPLACE(vkCreateComputePipelines, create_compute),
          RADV_REPLACE(vkCreateGraphicsPipelines, create_graphics),
          RADV_REPLACE(vkDestroyPipeline, destroy_pipeline)};
}

const Pipeline& pipeline_of(VkPipeline handle) { return pipelines.at(handle); }

}  // namespace relane::radv
