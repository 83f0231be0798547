#include "ir/liveness.hpp"

namespace relane::ir {
namespace {

/// One backward sweep. Only a loop makes an instruction live after the sweep has passed it.
///
/// Only effects and markers make their region live: any other live value is used by one of those.
class LivenessSweep {
 public:
  explicit LivenessSweep(const Function& function) : function_(function), live_(function) {
    if (function.uses(Op::Loop)) parent_.extend(function.size());
  }

  Liveness run() && {
    live_[Value{}] = 1;
    for (cursor_ = function_.size() - 1;; --cursor_) {
      sweep_straight_code();
      if (cursor_ == 0) return std::move(live_);
      sweep_marker();
    }
  }

 private:
  /// Up to the next control instruction. Nearly all the time goes here, and a store of a byte could
  /// change any member, so it works on local copies.
  void sweep_straight_code() {
    const Inst* inst = &function_[Value{cursor_}];
    u8* const live = &live_[Value{}];
    const Value region = regions_.back();
    size_t id = cursor_;
    for (; id > 0; --id, --inst) {
      if (has(inst->op, kControl | kEffect)) {
        if (has(inst->op, kControl)) break;
        live[id] = live[region.id] = 1;
      } else if (live[id] == 0) {
        continue;
      }
      const auto [x, y, z, w] = inst->args;
      live[x.id] = live[y.id] = live[z.id] = live[w.id] = 1;
    }
    cursor_ = static_cast<u32>(id);
  }

  void sweep_marker() {
    const Value value{cursor_};
    const Inst& inst = function_[value];
    if (inst.op == Op::If || inst.op == Op::Loop) regions_.pop_back();
    const Value parent = regions_.back();
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop) regions_.push_back(Value{inst.imm});
    if (!parent_.empty()) parent_[value.id] = parent;
    if (live_[value] == 0) return;
    mark_inputs(inst, parent);
    while (!passed_.empty()) {
      const Value late = passed_.back();
      passed_.pop_back();
      const bool has_parent = !parent_.empty() && has(function_[late].op, kControl);
      mark_inputs(function_[late], has_parent ? parent_[late.id] : Value{});
    }
  }

  void mark(Value value) {
    if (live_[value] != 0) return;
    live_[value] = 1;
    if (value.id > cursor_) passed_.push_back(value);
  }

  void mark_inputs(const Inst& inst, Value parent) {
    for (const Value arg : inst.args) {
      if (!arg) break;
      mark(arg);
    }
    mark(parent);
    if (has(inst.op, kControl)) mark(Value{inst.imm});
  }

  const Function& function_;
  Liveness live_;
  /// The region around each marker that has been passed. Without loops none is needed again.
  SmallVector<Value, 128> parent_;
  SmallVector<Value> passed_;
  SmallVector<Value> regions_{Value{}};
  u32 cursor_ = 0;
};

}  // namespace

Liveness find_live(const Function& function) { return LivenessSweep(function).run(); }

}  // namespace relane::ir
