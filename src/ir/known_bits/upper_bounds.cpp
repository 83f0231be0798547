#include "ir/known_bits/upper_bounds.hpp"

#include <algorithm>
#include <bit>

namespace relane::ir {
namespace {

constexpr u32 kUnbounded = ~0U;
constexpr u32 kNotNegative = ~0U >> 1;

u32 unless_it_wraps(u64 bound) { return static_cast<u32>(std::min<u64>(bound, kUnbounded)); }

u32 upper_bound_of(const Function& function, const ValueMap<u32>& bounds, const Inst& inst) {
  const Header& header = function.header;
  const u64 a = bounds[inst.args[0]];
  const u64 b = bounds[inst.args[1]];
  switch (inst.op) {
    case Op::Const: return inst.imm;
    case Op::LaneId: return header.wave_size - 1;
    case Op::LocalId:
      // The unfilled lanes of a last wave count on past the workgroup.
      if (header.thread_count() % header.wave_size == 0) return header.workgroup_size[inst.imm] - 1;
      [[fallthrough]];
    case Op::LocalIndex: return align_up(header.thread_count(), header.wave_size) - 1;
    case Op::Aligned:
    case Op::Exit: return a;
    case Op::Phi:
    case Op::MaxU: return std::max(a, b);
    case Op::Select: return std::max<u64>(b, bounds[inst.args[2]]);
    case Op::And:
    case Op::MinU: return std::min(a, b);
    case Op::Or:
    case Op::Xor: return std::min<u64>(a + b, low_mask(std::bit_width(a | b)));
    case Op::Add: return unless_it_wraps(a + b);
    case Op::Mul: return unless_it_wraps(a * b);
    case Op::Shl: return b < 32 ? unless_it_wraps(a << b) : kUnbounded;
    case Op::ShrS:
      if (a >> 31 != 0) return kUnbounded;
      [[fallthrough]];
    case Op::ShrU: return a >> (function.constant(inst.args[1]).value_or(0) % 32);
    case Op::ExtractU: return std::min<u64>(a, low_mask(std::min(bounds[inst.args[2]], 32U)));
    default: return kUnbounded;
  }
}

struct Bound {
  Value value;
  u32 most = kUnbounded;
};

/// What `condition` says of a value where it holds; of none if it is no comparison.
Bound bound_implied_by(const Function& function, const ValueMap<u32>& bounds, Value condition) {
  const bool negated = function[condition].op == Op::Not;
  const Inst& test = function[negated ? function[condition].args[0] : condition];
  if (function[test.args[0]].type != kB32) return {};
  if (test.op == (negated ? Op::Ne : Op::Eq)) return {test.args[0], bounds[test.args[1]]};
  const Value lesser = test.args[negated ? 1 : 0];
  const Value greater = test.args[negated ? 0 : 1];
  // A signed number that is at least another that is not negative is not negative either.
  const bool is_signed = test.op == Op::LtS || test.op == Op::LeS;
  if (is_signed ? bounds[lesser] > kNotNegative : test.op != Op::LtU && test.op != Op::LeU)
    return {};
  const bool strict = (test.op == Op::LtU || test.op == Op::LtS) != negated;
  const u32 limit = is_signed ? std::min(bounds[greater], kNotNegative) : bounds[greater];
  return {lesser, strict && limit != 0 ? limit - 1 : limit};
}

/// Guesses that no loop phi grows past its first value, or past 1; then that it stays positive; and
/// sweeps again without the guesses that turn out wrong. That bounds a halving stride, a row that
/// flips, and a signed counter.
class BoundSweep {
 public:
  explicit BoundSweep(const Function& function)
      : function_(function), bounds_(function, kUnbounded) {}

  ValueMap<u32> run() && {
    constexpr u32 kMostSweeps = 3;
    for (u32 count = 0; !sweep(count < kMostSweeps, count == 0); ++count) {
    }
    return std::move(bounds_);
  }

 private:
  struct OpenArm {
    Value condition;
    /// What was known outside it, of the value that the condition bounds.
    Bound outside;
  };

  /// True if every guess held.
  bool sweep(bool guess, bool first) {
    SmallVector<Value> guessed;
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      const Inst& inst = function_[value];
      if (inst.type == kB32 && inst.op == Op::LoopPhi) {
        const bool stands = guess && (first || bounds_[value] != kUnbounded);
        const u32 least = !first && bounds_[value] == kNotNegative ? kNotNegative : 1;
        bounds_[value] = stands ? std::max(bounds_[inst.args[0]], least) : kUnbounded;
        if (stands) guessed.push_back(value);
      } else if (inst.type == kB32) {
        bounds_[value] =
            arms_.empty() ? upper_bound_of(function_, bounds_, inst) : bound_in_arm(inst);
      } else if (inst.op == Op::If) {
        // Within a then arm the bound of its condition holds, and so for all that is worked out
        // there.
        const Bound inside = bound_implied_by(function_, bounds_, inst.args[0]);
        arms_.push_back({inst.args[0], {inside.value, bounds_[inside.value]}});
        bounds_[inside.value] = std::min(bounds_[inside.value], inside.most);
      } else if (inst.op == Op::Else) {
        bounds_[arms_.back().outside.value] = arms_.back().outside.most;
        arms_.pop_back();
      }
    }
    bool held = true;
    for (const Value phi : guessed) {
      if (bounds_[function_[phi].args[1]] <= bounds_[phi]) continue;
      const bool may_count = function_.uses_any({Op::LtS, Op::LeS}) && bounds_[phi] < kNotNegative;
      bounds_[phi] = may_count ? kNotNegative : kUnbounded;
      held = false;
    }
    return held;
  }

  u32 bound_in_arm(const Inst& inst) const {
    if (inst.op == Op::Sub) return bound_of_difference(inst);
    const Inst& base = function_[inst.args[0]];
    if (inst.op != Op::Add || base.op != Op::Shl) return upper_bound_of(function_, bounds_, inst);
    // An element's offset is often worked out before the branch that bounds its index.
    const u32 offset = std::min(bounds_[inst.args[0]], upper_bound_of(function_, bounds_, base));
    return unless_it_wraps(u64{offset} + bounds_[inst.args[1]]);
  }

  /// It does not wrap in an arm whose condition says so.
  u32 bound_of_difference(const Inst& inst) const {
    const Inst& test = function_[arms_.back().condition];
    const bool ordered = (test.op == Op::LeU || test.op == Op::LtU) &&
                         test.args[0] == inst.args[1] && test.args[1] == inst.args[0];
    return ordered ? bounds_[inst.args[0]] : kUnbounded;
  }

  const Function& function_;
  ValueMap<u32> bounds_;
  SmallVector<OpenArm> arms_;
};

}  // namespace

ValueMap<u32> find_upper_bounds(const Function& function) { return BoundSweep(function).run(); }

}  // namespace relane::ir
