#include "ir/denormals.hpp"

namespace relane::ir {
namespace {

[[gnu::noinline]] bool is_never_denormal_within(const Function& function, Value value, u32 depth) {
  const Op op = function[value].op;
  if (op == Op::Phi || op == Op::Exit) return false;
  return is_never_denormal(function, value, [&](Value operand) {
    return depth > 0 && is_never_denormal_within(function, operand, depth - 1);
  });
}

}  // namespace

bool is_zeroed_if_tiny(const Function& function, const Inst& select) {
  const Inst& test = function[select.args[0]];
  const Inst& size = function[test.args[0]];
  return test.op == Op::FLt && function.is_constant(test.args[1], 1U << 23) &&
         size.op == Op::FAbs && size.args[0] == select.args[2];
}

bool is_never_denormal(const Function& function, Value value) {
  return is_never_denormal_within(function, value, 3);
}

}  // namespace relane::ir
