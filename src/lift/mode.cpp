#include "lift/mode.hpp"

#include "ir/known_bits/possible_bits.hpp"

namespace relane::lift {
namespace {

using ir::Op;

/// As ir::known_bits, through the merges of branches too.
ir::KnownBits bits_of_mode(const ir::Function& function, ir::Value value, u32 depth) {
  const ir::Inst& inst = function[value];
  const bool merges = inst.op == Op::Phi || inst.op == Op::Select;
  if (depth == 0 || (!merges && inst.op != Op::And && inst.op != Op::Or))
    return ir::known_bits(function, value);
  const u32 first = inst.op == Op::Select ? 1 : 0;
  const ir::KnownBits x = bits_of_mode(function, inst.args[first], depth - 1);
  const ir::KnownBits y = bits_of_mode(function, inst.args[first + 1], depth - 1);
  if (inst.op == Op::And) return {x.ones & y.ones, x.possible & y.possible};
  return {merges ? x.ones & y.ones : x.ones | y.ones, x.possible | y.possible};
}

}  // namespace

void ModeCases::follow(ir::Value mode) {
  constexpr u32 kDeepestLook = 6;
  const ir::KnownBits bits = bits_of_mode(b_.function(), mode, kDeepestLook);
  mode_ = mode;
  known_ = bits.ones;
  unknown_ = bits.possible & ~bits.ones;
  asked_ = 0;
}

}  // namespace relane::lift
