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

bool is_never_denormal(const Function& function, Value value) {
  return is_never_denormal_within(function, value, 3);
}

}  // namespace relane::ir
