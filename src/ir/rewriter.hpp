#pragma once

#include <algorithm>

#include "ir/builder.hpp"
#include "ir/liveness.hpp"

namespace relane::ir {

/// The operations that a pass wants to see. A Rewriter copies the rest in a tight loop.
class Shown {
 public:
  template <typename Wanted>
  constexpr explicit Shown(Wanted wanted) {
    for (u32 i = 0; i < kOpCount; ++i) {
      const auto op = static_cast<Op>(i);
      const std::string_view operands = info(op).operands;
      const bool is_leaf = operands.empty() || operands[0] == '?';
      ways_[i] = is_constant(op)              ? Way::Constant
                 : wanted(op)                 ? Way::Show
                 : has(op, kControl)          ? Way::Control
                 : has(op, kPure) && !is_leaf ? Way::Copy
                                              : Way::Keep;
    }
  }
  constexpr Shown(std::initializer_list<Op> ops)
      : Shown([&](Op op) { return std::ranges::count(ops, op) != 0; }) {}

  /// The same, and arithmetic on masks too.
  constexpr Shown with_masks() const {
    Shown more = *this;
    more.masks_ = true;
    return more;
  }

 private:
  friend class Rewriter;
  enum class Way : u8 { Copy, Constant, Keep, Control, Show };

  std::array<Way, kOpCount> ways_{};
  bool masks_ = false;
};

/// Rebuilds the live part of a function through a Builder, so that every pass also folds, numbers
/// values and removes dead code:
///
///     Rewriter rewriter(source);
///     Builder& b = rewriter.builder();
///     static constexpr Shown kDifferences{Op::FSub};
///     return rewriter.run_on(kDifferences, [&](Value, const Inst& inst) {
///       return b.op(Op::FAdd, inst.args[0], b.op(Op::FNeg, inst.args[1]));
///     });
class Rewriter {
 public:
  explicit Rewriter(const Function& source) : Rewriter(source, find_live(source)) {}
  Rewriter(const Function& source, Liveness live);

  Builder& builder() { return builder_; }
  const Function& source() const { return source_; }

  /// The new value that stands for `old`, which the walk has passed.
  [[gnu::always_inline]] Value mapped(Value old) {
    const u32 entry = map_[old];
    return entry != kUnmapped ? Value{entry & kIdBits} : map_constant(old);
  }
  /// As `builder().make(inst)`, for `old` with its operands mapped and nothing else changed. Far
  /// from anything that the pass changes there is nothing new to fold, and it is only copied.
  Value keep(Value old, const Inst& inst);
  /// Changes what later uses of `old` get.
  void remap(Value old, Value value) {
    if ((map_[old] & kIdBits) != value.id) map_[old] = value.id | disturbance_by(value);
  }
  /// Likewise, and leaves `old` itself out.
  void replace(Value old, Value value) {
    remap(old, value);
    live_[old] = 0;
  }

  /// Calls `visit(old, inst)` for each live instruction but constants and control, with the
  /// operands of `inst` already mapped. It returns the value that stands for `old`, if any.
  template <typename Visit>
  Function run(Visit&& visit) {
    for (u32 id = 1; id < source_.size() && !builder_.is_full(); ++id) {
      const Value old{id};
      if (!is_live(old)) continue;
      if (has(source_[old].op, kControl)) {
        id = copy_control(old).id;
      } else {
        remap(old, visit(old, mapped_inst(old)));
      }
    }
    return builder_.finish_pass(source_);
  }

  /// As `run`, but it visits only what is `shown`, which is no control. That is several times
  /// quicker.
  template <typename Visit>
  Function run_on(const Shown& shown, Visit&& visit) {
    for (Value old = keep_until(shown, Value{1}); old.id < source_.size() && !builder_.is_full();
         old = keep_until(shown, Value{old.id + 1})) {
      remap(old, visit(old, mapped_inst(old)));
    }
    return builder_.finish_pass(source_);
  }

  /// As `run`, for a pass that leaves arithmetic on numbers as it is, and so is not shown it.
  template <typename Visit>
  Function run_past_arithmetic(Visit&& visit) {
    for (Value old = keep_arithmetic(Value{1}); old.id < source_.size() && !builder_.is_full();
         old = keep_arithmetic(Value{old.id + 1})) {
      if (has(source_[old].op, kControl)) {
        old = copy_control(old);
      } else {
        remap(old, visit(old, mapped_inst(old)));
      }
    }
    return builder_.finish_pass(source_);
  }

  /// The parts of `run`, for a pass that has to see control too.
  bool is_live(Value old) const { return live_[old] != 0 && !is_constant(source_[old].op); }
  /// Keeps the arithmetic on numbers from `first` on, up to `end` at most. Returns the next live
  /// instruction of any other kind.
  Value keep_arithmetic(Value first, u32 end = ~0U) {
    const bool is_other = first.id < source_.size() && is_live(first) &&
                          group_of(source_[first].op) != Group::Arithmetic;
    return is_other ? first : keep_until(kAllButNumbers, first, end);
  }
  /// Keeps all from `first` on until it meets something live that is `shown`, or has reached `end`.
  /// Returns where it stopped.
  Value keep_until(const Shown& shown, Value first, u32 end = ~0U);
  [[gnu::always_inline]] Inst mapped_inst(Value old) {
    builder_.set_offset(source_.offsets[old.id]);
    Inst inst = source_[old];
    const auto [x, y, z, w] = inst.args;
    if ((map_[x] | map_[y] | map_[z] | map_[w]) == kUnmapped) [[unlikely]]
      map_constants(source_[old]);
    inst.args = {
        {{map_[x] & kIdBits}, {map_[y] & kIdBits}, {map_[z] & kIdBits}, {map_[w] & kIdBits}}};
    return inst;
  }
  /// Returns the last instruction dealt with: an arm that can no longer run is skipped. `condition`
  /// replaces that of an If or an EndLoop.
  Value copy_control(Value old, Value condition = {});

 private:
  /// The source has been folded already, so an instruction is worth folding again only if the pass
  /// changed something close beneath it. The top three bits of a map entry count that distance.
  /// A changed value has all three. `keep` folds an instruction if any operand has one, and gives
  /// it one bit fewer, so three levels of users are folded and those beyond are only copied.
  /// A missed fold costs size, never correctness. Without any bits an entry is just the id, which
  /// lets `keep_until` test four operands with one comparison.
  static constexpr u32 kIdBits = ~0U >> 3;
  static constexpr u32 kDisturbed = ~kIdBits;
  static constexpr u32 kUnmapped = ~0U;
  static constexpr Shown kAllButNumbers =
      Shown([](Op op) { return group_of(op) != Group::Arithmetic; }).with_masks();

  /// No rule looks inside a load or a phi, so one leaves its users nothing new to fold.
  u32 disturbance_by(Value value) const { return has(builder_[value].op, kPure) ? kDisturbed : 0; }
  void keep_as_it_is(Value old);
  Value map_constant(Value old);
  void map_constants(const Inst& inst);
  Value copy_if(Value old, Value condition);

  const Function& source_;
  Liveness live_;
  /// An If maps to its new condition.
  ValueMap<u32> map_;
  Builder builder_;
};

/// Only folds, numbers values and removes dead code.
Function simplify(const Function& source);

}  // namespace relane::ir
