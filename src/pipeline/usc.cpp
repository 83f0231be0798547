// The pass order for the PowerVR back end.
#include "relane/usc.hpp"

#include <algorithm>
#include <utility>

#include "passes/floats/relax_denormals.hpp"
#include "passes/host/lower_for_host.hpp"
#include "passes/memory/confine_memory.hpp"
#include "passes/ordering/order_memory.hpp"
#include "pipeline/analysis.hpp"
#include "pipeline/called_code.hpp"
#include "resources/lower/specialise.hpp"
#include "spirv_reader/reader.hpp"
#include "support/error.hpp"
#include "support/float_environment.hpp"
#include "support/work.hpp"
#include "usc/back_end.hpp"
#include "usc/word_memory.hpp"

namespace relane::usc {
namespace {

ir::Function with_legal_memory(ir::Function function, bool checked) {
  function = passes::legalise_memory(std::move(function), WordMemory(checked));
  return checked ? passes::confine_memory(std::move(function), host(),
                                          {.addressing = Addressing::Direct})
                 : function;
}

/// Calls `visit(inst, access)` for each load, store and atomic.
template <typename Visit>
void for_each_memory_access(const ir::Function& function, const Visit& visit) {
  for (const ir::Inst& inst : function.code) {
    if (inst.op == ir::Op::Load || inst.op == ir::Op::Store || inst.op == ir::Op::Atomic) {
      visit(inst, ir::Access::unpack(inst.imm));
    }
  }
}

/// How far the guest's constants in `space` are read.
u32 constant_bytes(const ir::Function& function, ir::Space space) {
  u32 bytes = 0;
  for_each_memory_access(function, [&](const ir::Inst& inst, ir::Access access) {
    if (access.space != space) return;
    bytes = std::max(bytes, function.constant(inst.args[1]).value_or(0) + 4 * inst.type.count);
  });
  return bytes;
}

Binding guest_binding(const ir::Function& function, ir::Space space, u32 slot) {
  Binding binding{.kind = BindingKind::StorageBuffer, .index = slot};
  if (slot == ir::kConstantsSlot) {
    binding = {.kind = BindingKind::Constants, .bytes = constant_bytes(function, space)};
  }
  for_each_memory_access(function, [&](const ir::Inst& inst, ir::Access access) {
    if (access.space != space || access.slot != slot) return;
    binding.read |= inst.op != ir::Op::Store;
    binding.written |= inst.op != ir::Op::Load;
  });
  return binding;
}

Result<Program> compile_guest(const Analysis::Contents& shader, const VariantKey& key,
                              const Options& options) {
  if (shader.lowering_cause) {
    Error cause = *shader.lowering_cause;
    cause.message = "the USC back end needs the per-lane lowering, but " + cause.message;
    return tl::unexpected(cause);
  }
  // Half of the shared registers, which leaves room for 42 buffers.
  const Layout layout{.push_constant_bytes = 512, .addressing = Addressing::Direct};
  std::vector<Binding> images;  // The back end refuses what uses them.
  const Result<ir::Function> function =
      resources::specialise(shader.function, shader.recipe, key, host(), layout, images)
          .map([](ir::Function specialised) {
            specialised = passes::order_memory(std::move(specialised), true);
            Approximations none;
            passes::relax_denormals(specialised, host(), none);
            for (ir::Inst& inst : specialised.code) {
              if (inst.op == ir::Op::FMad) inst.flags |= ir::kExact;
            }
            return passes::lower_for_host(with_legal_memory(std::move(specialised), true), host(),
                                          none);
          });
  if (!function) return pass_on(function);
  Result<Program> program =
      generate(*function, constant_bytes(*function, ir::Space::PushConstant), options);
  if (!program) return program;

  for (Placement& placement : program->layout) {
    if (placement.content != Content::Buffer) continue;
    const auto space = static_cast<ir::Space>(std::exchange(placement.set, 0));
    program->bindings.push_back(guest_binding(*function, space, placement.binding));
    placement.binding = program->bindings.back().binding =
        static_cast<u32>(program->bindings.size() - 1);
  }
  return program;
}

}  // namespace

Host host() {
  // The back end splits 64-bit integers itself, and converts halves without a 16-bit type.
  return {
      .features = {Feature::Int64, Feature::DeviceAddress, Feature::FusedMultiplyAdd,
                   Feature::PreserveSpecialFloats, Feature::Float16, Feature::DenormPreserve16,
                   Feature::RoundToEven16, Feature::Demote, Feature::DrawParameters,
                   Feature::SampleRateShading, Feature::KeepsDenormals32, Feature::IeeeFunctions32},
      .subgroup_size = 1,
      .shared_memory_bytes = 16384,
      .max_workgroup_invocations = 128,
      // Nothing checks a uniform buffer's bounds, so every guest buffer is a storage buffer.
      .max_uniform_buffer_bytes = 0};
}

Result<Program> compile(std::span<const u32> spirv, const Options& options) {
  const DefaultFloatEnvironment floats;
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

Result<Program> compile(const Analysis& analysis, const VariantKey& key, const Options& options) {
  const DefaultFloatEnvironment floats;
  const Analysis::Contents& shader = *analysis.contents();
  const auto descriptors = strip_called_code(shader.called, key);
  if (!descriptors) return pass_on(descriptors);
  return WorkBudget()
      .run([&] { return compile_guest(shader, *descriptors, options); })
      .map_error([&](Error error) { return shader.with_instruction(std::move(error)); });
}

}  // namespace relane::usc
