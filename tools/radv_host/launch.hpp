// Calls RADV's machine code as RADV's command buffers would, on the interpreter.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "radv_host/pipelines.hpp"

namespace relane::radv {

/// What earlier commands have set.
struct BoundState {
  const Pipeline* pipeline = nullptr;
  std::map<u32, VkDescriptorSet> sets;
  std::array<u32, 64> push_constants{};
  /// By binding.
  std::map<u32, VkDescriptorBufferInfo> vertex_buffers;
  u64 index_address = 0;
  u32 index_bits = 0;

  VkExtent2D extent{};
  u32 layers = 1;
  std::vector<interp::Target> targets;
  std::optional<interp::Target> depth;
};

struct DrawCommand {
  u32 count = 0;
  u32 instances = 1;
  u32 base_vertex = 0;
  bool indexed = false;
};

void dispatch(const BoundState& bound, const std::array<u32, 3>& groups);
void draw(const BoundState& bound, const DrawCommand& command);

}  // namespace relane::radv
