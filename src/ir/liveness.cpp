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
    Value region;
    for (cursor_ = function_.size() - 1; cursor_ > 0; --cursor_) {
      const Value value{cursor_};
      const Inst& inst = function_[value];
      if (inst.op == Op::If || inst.op == Op::Loop) region = parent_[value];
      parent_[value] = region;
      if (inst.op == Op::EndIf || inst.op == Op::EndLoop) {
        parent_[Value{inst.imm}] = region;
        region = Value{inst.imm};
      }
      if (live_[value] == 0 && !has(inst.op, kEffect) && (inst.flags & kPinned) == 0) continue;
      live_[value] = 1;
      mark_inputs(value);
      while (!passed_.empty()) {
        const Value late = passed_.back();
        passed_.pop_back();
        mark_inputs(late);
      }
    }
    return std::move(live_);
  }

 private:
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
  u32 cursor_ = 0;
};

}  // namespace

Liveness find_live(const Function& function) { return LivenessSweep(function).run(); }

}  // namespace relane::ir
