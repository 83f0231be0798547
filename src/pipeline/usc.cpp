// The public side of the PowerVR back end.
#include "relane/usc.hpp"

#include <algorithm>

#include "pipeline/called_code.hpp"
#include "pipeline/usc_pass_order.hpp"
#include "spirv_reader/reader.hpp"
#include "support/error.hpp"
#include "usc/back_end.hpp"

namespace relane::usc {
namespace {

/// Calls `visit(inst, access)` for each load, store and atomic.
template <typename Visit>
void for_each_memory_access(const ir::Function& function, const Visit& visit) {
  for (const ir::Inst& inst : function.code) {
    if (has(inst.op, ir::kAccess)) {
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

Binding guest_binding(const ir::Function& function, ir::Space space, u32 number) {
  Binding binding{.kind = BindingKind::StorageBuffer, .index = number};
  if (number == ir::kConstantsBuffer) {
    binding = {.kind = BindingKind::Constants, .bytes = constant_bytes(function, space)};
  } else if (number == ir::kFaultsBuffer) {
    binding = {.kind = BindingKind::Faults, .bytes = kFaultBufferBytes};
  }
  for_each_memory_access(function, [&](const ir::Inst& inst, ir::Access access) {
    if (access.space != space || access.buffer != number) return;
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
  auto approximations = Approximations::allowing(options.allowed_approximations);
  if (!approximations) return pass_on(approximations);
  const Result<ir::Function> function =
      lower_for_usc(shader, key, *approximations, PassLog(options.ir_listener));
  if (!function) return pass_on(function);
  auto generated = generate(*function, constant_bytes(*function, ir::Space::PushConstant), options);
  if (!generated) return pass_on(generated);
  auto& [program, buffers] = *generated;
  for (const auto& [space, number] : buffers) {
    Binding binding = guest_binding(*function, space, number);
    binding.binding = static_cast<u32>(program.bindings.size());
    program.bindings.push_back(binding);
  }
  program.approximations = approximations->names_of_made();
  return std::move(program);
}

Result<Program> compile_spirv(std::span<const u32> spirv, const Options& options) {
  Result<spirv_reader::ReadShader> shader = spirv_reader::read(spirv, options.entry_point);
  if (!shader) return pass_on(shader);
  const ir::Function function = lower_for_usc(std::move(shader->function), options.robust_buffers,
                                              PassLog(options.ir_listener));
  auto generated = generate(function, shader->push_constant_bytes, options);
  if (!generated) return pass_on(generated);
  auto& [program, buffers] = *generated;
  for (Placement& placement : program.layout) {
    if (placement.content != Content::Buffer) continue;
    const spirv_reader::BufferBinding& buffer = shader->buffers[buffers[placement.binding].buffer];
    placement.set = buffer.set;
    placement.binding = buffer.binding;
    placement.element = buffer.element;
  }
  return std::move(program);
}

}  // namespace

Host host() {
  // The back end splits 64-bit integers itself, and converts halves without a 16-bit type.
  return {.features = {Feature::Int64, Feature::DeviceAddress, Feature::FusedMultiplyAdd,
                       Feature::PreserveSpecialFloats, Feature::Float16, Feature::DenormPreserve16,
                       Feature::RoundToEven16, Feature::Demote, Feature::DrawParameters,
                       Feature::SampleRateShading, Feature::KeepsDenormals32,
                       Feature::IeeeFunctions32, Feature::UnboundedLoops},
          .subgroup_size = 1,
          .shared_memory_bytes = 16384,
          .max_workgroup_invocations = 128,
          // Nothing checks a uniform buffer's bounds, so every guest buffer is a storage buffer.
          .max_uniform_buffer_bytes = 0};
}

Result<Program> compile(std::span<const u32> spirv, const Options& options) {
  return guarded([&] { return compile_spirv(spirv, options); });
}

Result<Program> compile(const Analysis& analysis, const VariantKey& key, const Options& options) {
  const Analysis::Contents& shader = Analysis::Contents::of(analysis);
  const auto descriptors = strip_called_code(shader.called, key);
  if (!descriptors) return pass_on(descriptors);
  return guarded([&] { return compile_guest(shader, *descriptors, options); })
      .map_error([&](Error error) { return shader.with_instruction(std::move(error)); });
}

}  // namespace relane::usc
