#include "ir/liveness.hpp"

namespace relane::ir {
namespace {

/// One backward sweep. Only a loop makes an instruction live after the sweep has passed it.
class LivenessSweep {
 public:
  explicit LivenessSweep(const Function& function)
      : function_(function), live_(function), parent_(function) {}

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
    const Inst* const code = function_.code.data();
    u8* const live = &live_[Value{}];
    Value* const parent = &parent_[Value{}];
    const Value region = region_;
    u32 id = cursor_;
    for (; id > 0 && !has(code[id].op, kControl); --id) {
      const Inst inst = code[id];
      parent[id] = region;
      if (inst.op <= Op::Undef) continue;
      if (live[id] == 0 && !has(inst.op, kEffect) && (inst.flags & kPinned) == 0) continue;
      const auto [x, y, z, w] = inst.args;
      live[id] = live[region.id] = live[x.id] = live[y.id] = live[z.id] = live[w.id] = 1;
    }
    cursor_ = id;
  }

  void sweep_marker() {
    const Value value{cursor_};
    const Inst& inst = function_[value];
    if (inst.op == Op::If || inst.op == Op::Loop) region_ = parent_[value];
    parent_[value] = region_;
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop) {
      parent_[Value{inst.imm}] = region_;
      region_ = Value{inst.imm};
    }
    if (live_[value] == 0 && (inst.flags & kPinned) == 0) return;
    live_[value] = 1;
    mark_inputs(value);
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
    if (inst.op == Op::Const || inst.op == Op::Undef) return;
    for (const Value arg : inst.args) {
      if (!arg) break;
      mark(arg);
    }
    mark(parent_[value]);
    if (has(inst.op, kControl)) mark(Value{inst.imm});
  }

  const Function& function_;
  Liveness live_;
  ValueMap<Value> parent_;
  std::vector<Value> passed_;
  Value region_;
  u32 cursor_ = 0;
};

}  // namespace

Liveness find_live(const Function& function) { return LivenessSweep(function).run(); }

}  // namespace relane::ir
