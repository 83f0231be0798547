// The pass order for the PowerVR back end.
#include "relane/usc.hpp"

#include "passes/confine_memory.hpp"
#include "spirv_reader/reader.hpp"
#include "support/error.hpp"
#include "usc/back_end.hpp"
#include "usc/word_memory.hpp"

namespace relane::usc {
namespace {

ir::Function with_legal_memory(ir::Function function, bool checked) {
  function = passes::legalise_memory(std::move(function), WordMemory(checked));
  return checked ? passes::confine_memory(std::move(function), host(), {}) : function;
}

}  // namespace

Host host() {
  // The back end splits 64-bit integers itself, and converts halves without a 16-bit type.
  return {.features = {Feature::Int64, Feature::DeviceAddress, Feature::FusedMultiplyAdd,
                       Feature::PreserveSpecialFloats, Feature::Float16, Feature::DenormPreserve16,
                       Feature::RoundToEven16, Feature::Demote, Feature::DrawParameters,
                       Feature::SampleRateShading},
          .subgroup_size = 1,
          .shared_memory_bytes = 16384,
          .max_workgroup_invocations = 128,
          // Nothing checks a uniform buffer's bounds, so every guest buffer is a storage buffer.
          .max_uniform_buffer_bytes = 0};
}

Result<Program> compile(std::span<const u32> spirv, const Options& options) {
  Result<spirv_reader::ReadShader> shader = spirv_reader::read(spirv, options.entry_point);
  if (!shader) return pass_on(shader);
  Result<Program> program =
      generate(with_legal_memory(std::move(shader->function), options.robust_buffers),
               shader->push_constant_bytes, options);
  if (!program) return program;

  for (Placement& placement : program->layout) {
    if (placement.content != Content::Buffer) continue;
    const spirv_reader::BufferBinding& buffer = shader->buffers[placement.binding];
    placement.set = buffer.set;
    placement.binding = buffer.binding;
    placement.element = buffer.element;
  }
  return program;
}

}  // namespace relane::usc
