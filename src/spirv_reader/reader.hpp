#pragma once

#include <span>
#include <vector>

#include "ir/function.hpp"
#include "relane/usc.hpp"
#include "usc/register_map.hpp"

namespace relane::spirv_reader {

/// One element of a descriptor binding.
struct BufferBinding {
  u32 set = 0;
  u32 binding = 0;
  u32 element = 0;

  bool operator==(const BufferBinding&) const = default;
};

struct ReadShader {
  /// Its offsets are those of SPIR-V instructions, in bytes.
  ir::Function function;
  /// By ir::Access::buffer.
  std::vector<BufferBinding> buffers;
  u32 push_constant_bytes = 0;
  /// Images and samplers have their registers already, and are named by them.
  usc::RegisterMap registers;
};

/// Reads a vertex, fragment or compute shader, inlining its calls. The words need not be valid
/// SPIR-V: any fault that would make the IR ill-formed is an error.
Result<ReadShader> read(std::span<const u32> words, const usc::Options& options = {});

}  // namespace relane::spirv_reader
