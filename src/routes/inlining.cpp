#include "routes/inlining.hpp"

#include <algorithm>

#include "ir/liveness.hpp"
#include "support/work.hpp"

namespace relane::routes {
namespace {

class Inliner {
 public:
  Inliner(ir::Builder& b, const ir::Function& source)
      : b_(b), source_(source), live_(ir::find_live(source)), map_(source) {}

  void run(const Replace& replace, const std::function<void(ir::Value)>& before) {
    WorkBudget::spend(source_.size());
    for (ir::Value old{1}; old.id < source_.size(); ++old.id) {
      ir::Inst inst = source_[old];
      if (live_[old] == 0 || ir::is_constant(inst.op)) continue;
      b_.set_offset(source_.offsets[old.id]);
      if (before) before(old);
      if (has(inst.op, ir::kControl)) {
        old = copy_control(old, inst);
        continue;
      }
      for (ir::Value& arg : inst.args) arg = mapped(arg);
      const std::optional<ir::Value> replaced = replace(old, inst);
      map_[old] = replaced ? *replaced : b_.make(inst);
    }
    b_.set_offset(ir::kNoOffset);
  }

 private:
  ir::Value mapped(ir::Value old) {
    return old && ir::is_constant(source_[old].op) ? b_.make(source_[old]) : map_[old];
  }

  static bool is_decided(ir::Value test) {
    return test == ir::Builder::kTrue || test == ir::Builder::kFalse;
  }

  /// An If and its Else map to their condition. Returns the last instruction dealt with.
  ir::Value copy_control(ir::Value old, const ir::Inst& inst) {
    using ir::Op;
    const ir::Value marker{inst.imm};
    switch (inst.op) {
      case Op::If:
        map_[old] = map_[marker] = mapped(inst.args[0]);
        if (map_[old] == ir::Builder::kFalse) return marker;
        if (map_[old] != ir::Builder::kTrue) b_.begin_if(map_[old]);
        break;
      case Op::Else:
        if (map_[old] == ir::Builder::kTrue) return marker;
        b_.begin_else();
        break;
      case Op::EndIf:
        if (!is_decided(map_[marker])) b_.end_if();
        break;
      case Op::Phi:
        if (is_decided(map_[marker])) {
          map_[old] = mapped(inst.args[map_[marker] == ir::Builder::kTrue ? 0 : 1]);
        } else {
          const ir::Value from_then = mapped(inst.args[0]);
          map_[old] = b_.phi(from_then, mapped(inst.args[1]));
        }
        break;
      case Op::Loop: b_.begin_loop(); break;
      case Op::LoopPhi:
        map_[old] = mapped(inst.args[0]);
        if (!is_invariant(old)) map_[old] = b_.loop_phi(map_[old], inst.flags);
        break;
      case Op::EndLoop:
        close_phis(marker);
        b_.end_loop(mapped(inst.args[0]));
        break;
      default: map_[old] = b_.exit(mapped(inst.args[0]));
    }
    return old;
  }

  bool is_invariant(ir::Value phi) const {
    const ir::Value next = source_[phi].args[1];
    return next == phi || next == source_[phi].args[0];
  }

  void close_phis(ir::Value loop) {
    for (ir::Value phi{loop.id + 1};
         ir::is_constant(source_[phi].op) || source_[phi].op == ir::Op::LoopPhi; ++phi.id) {
      if (source_[phi].op == ir::Op::LoopPhi && live_[phi] != 0 && !is_invariant(phi))
        b_.set_next(map_[phi], mapped(source_[phi].args[1]));
    }
  }

  ir::Builder& b_;
  const ir::Function& source_;
  ir::Liveness live_;
  ir::ValueMap<ir::Value> map_;
};

}  // namespace

void inline_function(ir::Builder& b, const ir::Function& function, const Replace& replace,
                     const std::function<void(ir::Value)>& before) {
  Inliner(b, function).run(replace, before);
}

ir::Value find_system_value(const ir::Function& function, ir::SystemValue which) {
  const auto is_it = [&](const ir::Inst& inst) {
    return inst.op == ir::Op::System && inst.imm == static_cast<u32>(which);
  };
  if (std::ranges::none_of(function.code, is_it)) return {};
  std::optional<ir::Liveness> live;
  for (ir::Value user{1}; user.id < function.size(); ++user.id) {
    if (std::ranges::none_of(function[user].args,
                             [&](ir::Value arg) { return is_it(function[arg]); }))
      continue;
    if (!live) live = ir::find_live(function);
    if ((*live)[user] != 0) return user;
  }
  return {};
}

}  // namespace relane::routes
