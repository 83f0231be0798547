#include "pipeline/usc_pass_order.hpp"

#include "passes/floats/pin_multiply_adds.hpp"
#include "passes/floats/relax_denormals.hpp"
#include "passes/host/settle_provisos.hpp"
#include "passes/host/store_faults.hpp"
#include "passes/memory/confine_memory.hpp"
#include "passes/memory/word_memory.hpp"
#include "passes/ordering/order_memory.hpp"
#include "relane/usc.hpp"
#include "resources/lower/specialise.hpp"
#include "usc/expand_operations.hpp"
#include "usc/isa.hpp"

namespace relane {
namespace {

void lower_memory_for_usc(ir::Function& function, bool checked, const PassLog& log) {
  function =
      passes::legalise_memory(std::move(function), passes::WordMemory(usc::kMaxBurst, checked));
  log.after("legalise-memory", function);
  if (!checked) return;
  function =
      passes::confine_memory(std::move(function), usc::host(), {.addressing = Addressing::Direct});
  log.after("confine-memory", function);
}

}  // namespace

Result<ir::Function> lower_for_usc(const Analysis::Contents& shader, const VariantKey& key,
                                   Approximations& approximations, const PassLog& log) {
  // Half of the shared registers, which leaves room for 42 buffers.
  const Layout layout{.push_constant_bytes = 512, .addressing = Addressing::Direct};
  const Host host = usc::host();
  std::vector<Binding> images;  // The back end refuses what uses them.
  auto specialised = resources::specialise(shader.function, shader.recipe, key, host, layout,
                                           approximations, images, resources::HalfType::Absent);
  if (!specialised) return specialised;
  ir::Function& function = *specialised;
  log.after("specialise", function);
  auto settled = passes::settle_provisos(std::move(function), false, host, approximations);
  if (!settled) return settled;
  function = *std::move(settled);
  log.after("settle-provisos", function);
  if (auto dependence = settle_lanes(shader, function, log)) {
    dependence->message.insert(0, "the USC back end needs the per-lane lowering, but ");
    return tl::unexpected(std::move(*dependence));
  }
  const bool had_barriers = function.uses(ir::Op::Barrier);
  function = passes::order_memory(std::move(function), approximations);
  log.after("order-memory", function);
  if (!had_barriers && function.uses(ir::Op::Barrier)) {
    const auto is_barrier = [&](ir::Value event) { return function[event].op == ir::Op::Barrier; };
    return tl::unexpected(
        Error{.kind = ErrorKind::Unsupported,
              .message = "the USC back end has no barrier to keep the lanes' accesses in order",
              .offset = function.offsets[std::ranges::find_if(function.events, is_barrier)->id],
              .approximation = std::string(name_of(Approximation::UnorderedLanes))});
  }
  passes::relax_denormals(function, host, approximations);
  log.after("relax-denormals", function);
  passes::pin_multiply_adds(function);
  log.after("pin-multiply-adds", function);
  lower_memory_for_usc(function, true, log);
  function = passes::store_faults(std::move(function));
  log.after("store-faults", function);
  lower_arithmetic(function, host, passes::Softened::Nothing, approximations, log);
  function = usc::expand_operations(function);
  log.after("expand-operations", function);
  return specialised;
}

ir::Function lower_for_usc(ir::Function function, bool robust_buffers, const PassLog& log) {
  log.after("read-spirv", function);
  lower_memory_for_usc(function, robust_buffers, log);
  function = usc::expand_operations(function);
  log.after("expand-operations", function);
  return function;
}

}  // namespace relane
