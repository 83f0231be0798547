#include "passes/host/lower_for_host.hpp"

#include <algorithm>
#include <initializer_list>

#include "passes/floats/special_cases.hpp"

namespace relane::passes {

using ir::Op;

namespace {

bool uses_any(const ir::Function& function, std::initializer_list<Op> ops) {
  return std::ranges::any_of(ops, [&](Op op) { return function.uses(op); });
}

bool has_floats_to_lower(const ir::Function& function, const Host& host) {
  return uses_any(function, {Op::FlushDenormal, Op::FloatToHalfRtz}) ||
         (!host.features.has(Feature::FusedMultiplyAdd) && function.uses(Op::Fma)) ||
         (!host.features.has(Feature::OrderedMinMax) &&
          uses_any(function, {Op::FMin, Op::FMax, Op::Saturate})) ||
         (!converts_halves(host) && uses_any(function, {Op::HalfToFloat, Op::FloatToHalf})) ||
         lacks_special_cases(function, host);
}

}  // namespace

ir::Function lower_for_host(ir::Function function, const Host& host,
                            const Approximations& approximations) {
  if (function.header.stage == Stage::Vertex && function.uses(Op::FMad) &&
      approximations.allows(Approximation::FusedMad)) {
    pin_positions(function);
  }
  if (uses_any(function, {Op::DivScale, Op::DivRescales, Op::DivFmas})) {
    function = lower_division_steps(function);
  }
  if (uses_any(function, {Op::FDivRounded, Op::RcpTight}))
    function = lower_division(function, host);
  if (function.header.denormals_by_hand) function = lower_denormals(function, host, approximations);
  if (has_floats_to_lower(function, host)) function = lower_floats(function, host);
  if (!host.features.has(Feature::Int64)) function = lower_int64(function);
  return function;
}

}  // namespace relane::passes
