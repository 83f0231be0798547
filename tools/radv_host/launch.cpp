#include "radv_host/launch.hpp"

#include <algorithm>

#include "interp/dispatch.hpp"
#include "isa/launch/launch.hpp"
#include "radv_host/descriptors.hpp"
#include "radv_host/memory.hpp"

namespace relane::radv {
namespace {

/// Device memory, with the tables that one launch points to.
class LaunchMemory {
 public:
  /// Tables have 32-bit pointers, whose high half RADV compiles into the code.
  u64 place(Bytes contents) {
    constexpr u64 kStep = 0x10000;
    const u64 address = next_;
    next_ += align_up<u64>(contents.size() + 1, kStep);
    if (!contents.empty()) lose_device_unless(all.map(address, {contents.begin(), contents.end()}));
    return address;
  }
  u64 place_words(std::span<const u32> words) { return place(std::as_bytes(words)); }

  interp::AddressSpace all = copy_of_memory();

 private:
  u64 next_ = join_halves(0x100'0000, is_navi() ? 0x8000 : 0);
};

/// Half of a swizzled V#. The interpreter keeps each lane's scratch itself.
constexpr std::array<u32, 4> kScratchRing{0, 1U << 31};

class UserData {
 public:
  /// With the arguments that every stage has.
  UserData(const StageBinary& binary, const BoundState& bound, LaunchMemory& memory) {
    const Arguments& arguments = binary.arguments;
    if (binary.stage == Stage::Compute) {
      put(arguments.rings, kScratchRing);
    } else if (!binary.ngg) {
      put_pointer(arguments.rings, memory.place_words(kScratchRing));
    }
    std::array<u32, 32> set_table{};
    for (const auto& [number, set] : bound.sets) {
      set_table.at(number) = low_half(memory.place(contents_of(set)));
      put_pointer(binary.sets.at(number), set_table.at(number));
    }
    put_pointer(arguments.set_table, memory.place_words(set_table));
    put_pointer(arguments.push_pointer, memory.place_words(bound.push_constants));
    std::vector<u32> inlined;
    for (u32 i = 0; i < bound.push_constants.size(); ++i) {
      if (test_bit(binary.inline_push_mask, i)) inlined.push_back(bound.push_constants[i]);
    }
    put(arguments.inline_push, inlined);
  }

  void put(UserSgprs place, std::span<const u32> values) {
    if (place.first < 0) return;
    std::copy_n(values.begin(), std::min<size_t>(place.count, values.size()),
                words.begin() + place.first);
  }
  void put_pointer(UserSgprs place, u64 address) {
    put(place, std::array{low_half(address), high_half(address)});
  }

  std::array<u32, isa::kMaxUserSgprs> words{};
};

Shader shader_of(const StageBinary& binary, std::span<const RegisterValue> registers) {
  return {.arch = arch(),
          .stage = binary.stage,
          .wave_size = binary.wave_size,
          .code = binary.code,
          .registers = registers,
          .scratch_bytes = binary.scratch_bytes_per_wave / binary.wave_size};
}

/// With robust access, RADV gives each attribute a V# of its own.
std::vector<u32> vertex_table(const StageBinary& binary, const BoundState& bound) {
  const Pipeline& pipeline = *bound.pipeline;
  std::vector<u32> table;
  for (const VkVertexInputAttributeDescription& attribute : pipeline.attributes) {
    if (!test_bit(binary.used_attributes, attribute.location)) continue;
    const VkDescriptorBufferInfo& buffer = bound.vertex_buffers.at(attribute.binding);
    const u32 stride = std::ranges::find(pipeline.vertex_bindings, attribute.binding,
                                         &VkVertexInputBindingDescription::binding)
                           ->stride;
    const u64 address = address_of(buffer.buffer) + buffer.offset;
    table.insert(table.end(), {low_half(address), high_half(address) | stride << 16,
                               low_half(buffer.range / std::max(stride, 1U)),
                               is_navi() ? 0x1101'6facU : 0x2'7facU});
  }
  return table;
}

/// From a CB_BLENDn_CONTROL.
std::optional<interp::Blend> blend_of(u32 control) {
  if (!isa::fields::CB_BLEND_CONTROL::ENABLE.is_set_in(control)) return std::nullopt;
  const auto equation = [&](u32 first) {
    return interp::BlendEquation{
        static_cast<interp::BlendFactor>(bit_field(control, first, 5)),
        static_cast<interp::BlendOp>(bit_field(control, first + 5, 3)),
        static_cast<interp::BlendFactor>(bit_field(control, first + 8, 5))};
  };
  return interp::Blend{
      equation(0),
      equation(isa::fields::CB_BLEND_CONTROL::SEPARATE_ALPHA_BLEND.is_set_in(control) ? 16 : 0)};
}

interp::DrawState draw_state(const BoundState& bound, const DrawCommand& command) {
  interp::DrawState state = bound.pipeline->state;
  state.count = command.count;
  state.instances = command.instances;
  state.index_address = bound.index_address;
  state.index_bits = command.indexed ? bound.index_bits : 0;
  state.width = bound.extent.width;
  state.height = bound.extent.height;
  state.layers = bound.layers;
  state.targets = bound.targets;
  state.depth = bound.depth;
  for (u32 i = 0; i < state.targets.size(); ++i) {
    const Register control{static_cast<u32>(Register::CbBlend0Control) + i};
    state.targets[i].blend = blend_of(bound.pipeline->register_value(control));
  }
  return state;
}

}  // namespace

void dispatch(const BoundState& bound, const std::array<u32, 3>& groups) {
  constexpr u32 kComputeNumThreadX = 0x2e07;
  const Pipeline& pipeline = *bound.pipeline;
  const StageBinary& binary = pipeline.stages.at(0);
  Shader shader = shader_of(binary, pipeline.registers);
  for (u32 axis = 0; axis < 3; ++axis) {
    shader.workgroup_size[axis] = pipeline.register_value(Register{kComputeNumThreadX + axis});
  }

  LaunchMemory memory;
  UserData user_data(binary, bound, memory);
  const UserSgprs grid = binary.arguments.grid_or_vertex_buffers;
  if (grid.count == groups.size()) {
    user_data.put(grid, groups);
  } else {
    user_data.put_pointer(grid, memory.place_words(groups));
  }
  const interp::Dispatch launch{
      .user_data = user_data.words, .code_address = memory.place(binary.code), .groups = groups};
  lose_device_unless(interp::run_dispatch(shader, launch, memory.all));
  copy_back(memory.all);
}

void draw(const BoundState& bound, const DrawCommand& command) {
  const StageBinary& vertex = bound.pipeline->stages.at(0);
  const StageBinary& pixel = bound.pipeline->stages.at(1);
  const interp::DrawState state = draw_state(bound, command);
  // Of CB_COLORn_INFO, which comes with the attachment, only the number type matters to a shader.
  std::vector<RegisterValue> registers = bound.pipeline->registers;
  for (u32 i = 0; i < state.targets.size(); ++i) {
    const isa::NumberFormat number = state.targets[i].format.number;
    registers.push_back({cb_color_info(i), std::min(static_cast<u32>(number), 7U) << 8});
  }

  LaunchMemory memory;
  if (vertex.ngg) {
    const u64 rings = memory.place_words(kScratchRing);
    registers.push_back({Register::SpiShaderUserDataAddrLoGs, low_half(rings)});
    registers.push_back({Register::SpiShaderUserDataAddrHiGs, high_half(rings)});
  }
  UserData vertex_data(vertex, bound, memory);
  vertex_data.put_pointer(vertex.arguments.grid_or_vertex_buffers,
                          memory.place_words(vertex_table(vertex, bound)));
  vertex_data.put(vertex.arguments.base_vertex, std::array{command.base_vertex});
  const UserData pixel_data(pixel, bound, memory);
  const Shader vertex_shader = shader_of(vertex, registers);
  const Shader pixel_shader = shader_of(pixel, registers);
  const interp::BoundShader parts[] = {
      {vertex_shader, vertex_data.words, memory.place(vertex.code)},
      {pixel_shader, pixel_data.words, memory.place(pixel.code)}};
  lose_device_unless(interp::run_draw({parts, state}, memory.all));
  copy_back(memory.all);
}

}  // namespace relane::radv
