#include "pipeline/usc_pass_order.hpp"

#include <algorithm>

#include "passes/floats/pin_multiply_adds.hpp"
#include "passes/floats/relax_denormals.hpp"
#include "passes/host/settle_provisos.hpp"
#include "passes/host/store_faults.hpp"
#include "passes/lanes/spread_lanes.hpp"
#include "passes/memory/append_private_lds.hpp"
#include "passes/memory/confine_memory.hpp"
#include "passes/memory/expand_atomics.hpp"
#include "passes/memory/word_memory.hpp"
#include "passes/ordering/order_memory.hpp"
#include "pipeline/usc_bindings.hpp"
#include "resources/lower/specialise.hpp"
#include "support/error.hpp"
#include "usc/isa.hpp"
#include "usc/passes.hpp"

namespace relane {
namespace {

/// With a host, every access is kept within its memory.
void lower_memory_for_usc(ir::Function& function, const std::optional<Host>& confining,
                          const usc::Options& options, const PassLog& log) {
  // A burst's registers are consecutive, so a long one would leave a small file no room.
  const u32 burst = std::clamp(options.temporaries / 4, 1U, usc::kMaxBurst);
  function = passes::legalise_memory(std::move(function),
                                     passes::WordMemory(burst, confining.has_value()));
  log.after("legalise-memory", function);
  if (!confining) return;
  function =
      passes::confine_memory(std::move(function), *confining, {.addressing = Addressing::Direct});
  log.after("confine-memory", function);
}

/// From here on, the two sources of code share their passes.
Result<usc::Lowered> finish_for_usc(usc::Lowered lowered, u32 push_constant_bytes,
                                    const usc::BufferNamer& name_buffer,
                                    const usc::Options& options, const PassLog& log) {
  ir::Function& function = lowered.main;
  function = usc::expand_synchronisation(std::move(function), lowered.registers);
  log.after("expand-synchronisation", function);
  function = usc::place_state(function, lowered.registers, push_constant_bytes, name_buffer);
  log.after("place-state", function);
  if (lowered.registers.error()) return tl::unexpected(*lowered.registers.error());
  function = usc::expand_operations(function);
  log.after("expand-operations", function);
  if (options.preamble) {
    lowered.preamble = usc::split_preamble(function, lowered.registers);
    if (lowered.preamble) log.after("build-preamble", *lowered.preamble);
    log.after("split-preamble", function);
  }
  return lowered;
}

/// Up to where the function has the shape of a Vulkan host's.
Result<ir::Function> specialise_for_usc(const Analysis::Contents& shader, const VariantKey& key,
                                        Approximations& approximations,
                                        std::vector<Binding>& bindings, const PassLog& log) {
  // Half of the shared registers that an operand reaches.
  const Layout layout{.push_constant_bytes = 512, .addressing = Addressing::Direct};
  Host host = usc::host();
  // The key has no uniform buffers, but constants that overflow go to one.
  host.max_uniform_buffer_bytes = 1 << 16;
  auto function = resources::specialise(shader.function, shader.recipe, key, host, layout,
                                        approximations, bindings, resources::HalfType::Absent);
  if (!function) return function;
  log.after("specialise", *function);
  function = passes::settle_provisos(*std::move(function), shader.stage == Stage::Compute, host,
                                     approximations);
  if (!function) return function;
  log.after("settle-provisos", *function);
  settle_lanes(shader, *function, log);
  if (function->header.private_lds_bytes != 0) {
    *function = passes::append_private_lds(*function);
    log.after("append-private-lds", *function);
  }
  *function = passes::order_memory(std::move(*function), approximations);
  log.after("order-memory", *function);
  return function;
}

}  // namespace

Result<usc::Lowered> lower_for_usc(const Analysis::Contents& shader, const VariantKey& key,
                                   const usc::Options& options, Approximations& approximations,
                                   std::vector<Binding>& bindings) {
  const PassLog log(options.ir_listener);
  const Host host = usc::host();
  if (auto fits = usc::check_workgroup(shader.function.header); !fits) return pass_on(fits);
  auto specialised = specialise_for_usc(shader, key, approximations, bindings, log);
  if (!specialised) return pass_on(specialised);
  ir::Function function = usc::interpolate_without_weights(*std::move(specialised));
  log.after("interpolate-without-weights", function);
  passes::relax_denormals(function, host, approximations);
  log.after("relax-denormals", function);
  passes::pin_multiply_adds(function);
  log.after("pin-multiply-adds", function);
  lower_memory_for_usc(function, host, options, log);
  if (function.header.form == ir::Form::Wave) {
    function = passes::spread_lanes(function, passes::WaveShape::choose(function.header, host));
    log.after("spread-lanes", function);
  }
  function = passes::expand_atomics(std::move(function));
  log.after("expand-atomics", function);
  function = passes::store_faults(std::move(function));
  log.after("store-faults", function);
  function = usc::lower_lanes(function);
  log.after("lower-lanes", function);
  lower_arithmetic(function, host, passes::Softened::Doubles, approximations, log);

  usc::RegisterMap registers(function.header.stage == ir::HostStage::Compute);
  auto sampling = usc::lower_images(std::move(function), registers, options.temporaries);
  if (!sampling) return pass_on(sampling);
  function = *std::move(sampling);
  log.after("lower-images", function);

  Result<usc::GuestBuffers> buffers = usc::GuestBuffers::bind(function, bindings);
  if (!buffers) return pass_on(buffers);
  return finish_for_usc({std::move(function), {}, std::move(registers)},
                        buffers->push_constant_bytes(), *buffers, options, log);
}

Result<usc::Lowered> lower_for_usc(spirv_reader::ReadShader shader, const usc::Options& options) {
  const PassLog log(options.ir_listener);
  ir::Function& function = shader.function;
  log.after("read-spirv", function);
  if (auto fits = usc::check_workgroup(function.header); !fits) return pass_on(fits);
  std::optional<Host> confining;
  if (options.robust_buffers) {
    // With exactly this much, shared memory is neither padded nor sent to a buffer.
    confining = usc::host();
    confining->shared_memory_bytes = function.header.shared_bytes;
  }
  lower_memory_for_usc(function, confining, options, log);
  function = passes::expand_atomics(std::move(function));
  log.after("expand-atomics", function);
  const auto name_buffer = [&](ir::Space, u32 number) {
    const spirv_reader::BufferBinding& buffer = shader.buffers[number];
    usc::Placement placement = usc::descriptor_placement(usc::Content::Buffer);
    placement.set = buffer.set;
    placement.binding = buffer.binding;
    placement.element = buffer.element;
    return placement;
  };
  return finish_for_usc({std::move(function), {}, std::move(shader.registers)},
                        shader.push_constant_bytes, name_buffer, options, log);
}

}  // namespace relane
