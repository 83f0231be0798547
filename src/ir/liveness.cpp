#include "ir/liveness.hpp"

namespace relane::ir {
namespace {

constexpr auto kIsControlOrEffect = [] {
  std::array<bool, kOpCount> table{};
  for (u32 i = 0; i < kOpCount; ++i) table[i] = has(static_cast<Op>(i), kControl | kEffect);
  return table;
}();

/// One backward sweep. Only a loop makes an instruction live after the sweep has passed it.
///
/// Only effects and markers make their region live: any other live value is used by one of those.
class LivenessSweep {
 public:
  explicit LivenessSweep(const Function& function) : function_(function), live_(function) {
    if (function.uses(Op::Loop)) parent_.extend(function.size());
  }

  /// A store of a byte could change any member, so it works on local copies.
  Liveness run() && {
    u8* const live = &live_[Value{}];
    const Inst* inst = &function_.code.back();
    Value region;
    live[0] = 1;
    for (size_t id = function_.size() - 1; id > 0; --id, --inst) {
      if (kIsControlOrEffect[static_cast<u8>(inst->op)]) {
        if (has(inst->op, kControl)) {
          region = pass_marker(Value{static_cast<u32>(id)}, *inst, region);
          continue;
        }
        live[id] = live[region.id] = 1;
      } else if (live[id] == 0) {
        continue;
      }
      const auto [x, y, z, w] = inst->args;
      live[x.id] = live[y.id] = live[z.id] = live[w.id] = 1;
    }
    return std::move(live_);
  }

 private:
  /// Takes the region that the sweep is in, and returns the one that it is in afterwards.
  Value pass_marker(Value value, const Inst& inst, Value region) {
    if (inst.op == Op::Phi || inst.op == Op::Exit) {
      if (live_[value] != 0) live_[inst.args[0]] = live_[inst.args[1]] = live_[Value{inst.imm}] = 1;
      return region;
    }
    if (inst.op == Op::Else) return region;
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop) {
      outer_.push_back(region);
      return Value{inst.imm};
    }
    if (inst.op != Op::LoopPhi) {
      region = outer_.back();
      outer_.pop_back();
    }
    if (!parent_.empty()) parent_[value.id] = region;
    if (live_[value] == 0) return region;
    if (inst.op == Op::If) {
      const Value else_marker{inst.imm};
      live_[inst.args[0]] = live_[region] = 1;
      live_[else_marker] = live_[Value{function_[else_marker].imm}] = 1;
    } else {
      revive_inputs(value);
    }
    return region;
  }

  /// For a loop's markers, whose inputs may come after them.
  [[gnu::noinline]] void revive_inputs(Value marker) {
    cursor_ = marker.id;
    mark_inputs(marker);
    while (!passed_.empty()) {
      const Value late = passed_.back();
      passed_.pop_back();
      mark_inputs(late);
    }
  }

  void mark(Value value) {
    if (live_[value] != 0) return;
    live_[value] = 1;
    if (value.id > cursor_) passed_.push_back(value);
  }

  void mark_inputs(Value value) {
    const Inst& inst = function_[value];
    for (const Value arg : inst.args) {
      if (!arg) break;
      mark(arg);
    }
    if (!has(inst.op, kControl)) return;
    mark(Value{inst.imm});
    if (inst.op == Op::If || inst.op == Op::Loop || inst.op == Op::LoopPhi) mark(parent_[value.id]);
  }

  const Function& function_;
  Liveness live_;
  /// The region around each If, Loop and LoopPhi that has been passed. Without loops none is needed
  /// again.
  SmallVector<Value, 128> parent_;
  SmallVector<Value> passed_;
  SmallVector<Value> outer_;
  u32 cursor_ = 0;
};

}  // namespace

Liveness find_live(const Function& function) { return LivenessSweep(function).run(); }

}  // namespace relane::ir
