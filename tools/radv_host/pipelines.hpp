// RADV compiles each pipeline. The code is read out of its pipeline cache and the registers out of
// its pipeline object, both of which are private to one release of Mesa on x86-64.
#pragma once

#include <array>
#include <vector>

#include "interp/draw.hpp"
#include "radv_host/radv.hpp"

namespace relane::radv {

constexpr u32 kMesaVersion = VK_MAKE_API_VERSION(0, 22, 3, 6);

/// Where a shader takes one argument.
struct UserSgprs {
  /// Negative if it does not.
  i8 first = -1;
  u8 count = 0;
};

/// In RADV's order.
struct Arguments {
  UserSgprs rings;
  UserSgprs push_pointer;
  UserSgprs inline_push;
  UserSgprs set_table;
  std::array<UserSgprs, 7> others;
  UserSgprs grid_or_vertex_buffers;
  UserSgprs base_vertex;
};

struct StageBinary {
  Stage stage = Stage::Compute;
  u32 wave_size = 64;
  bool ngg = false;
  u32 scratch_bytes_per_wave = 0;
  std::vector<std::byte> code;
  Arguments arguments;
  std::array<UserSgprs, 32> sets;
  /// A bit for each dword of the push constants that `Arguments::inline_push` holds.
  u64 inline_push_mask = 0;
  /// A bit for each attribute's location. The vertex table has a V# for each, in order.
  u32 used_attributes = 0;
};

struct Pipeline {
  /// A compute shader, or a vertex and a pixel shader.
  std::vector<StageBinary> stages;
  std::vector<RegisterValue> registers;

  /// All but what the draw command and the attachments give.
  interp::DrawState state;
  std::vector<VkVertexInputBindingDescription> vertex_bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;

  /// Zero if the pipeline does not set it.
  u32 register_value(Register address) const;
};

/// If there is one, each stage's code is written there to be counted, and no command runs.
const char* code_folder();

EntryPoints pipeline_entry_points();
const Pipeline& pipeline_of(VkPipeline handle);

}  // namespace relane::radv
