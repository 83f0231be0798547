#include "ir/rewriter.hpp"

#include <algorithm>

namespace relane::ir {

Rewriter::Rewriter(const Function& source, Liveness live)
    : source_(source),
      live_(std::move(live)),
      map_(source),
      undisturbed_(source),
      builder_(source.header, source.size(), source.size() / 4) {
  undisturbed_[Value{}] = kFoldingReach;
}

Value Rewriter::map_constant(Value old) {
  const Inst& inst = source_[old];
  undisturbed_[old] = kFoldingReach;
  return map_[old] = inst.type == kB32 && inst.op == Op::Const ? builder_.constant(inst.imm)
                                                               : builder_.make(inst);
}

Value Rewriter::keep(Value old, const Inst& inst) {
  const auto [x, y, z, w] = source_[old].args;
  const u8 levels = std::min(std::min(undisturbed_[x], undisturbed_[y]),
                             std::min(undisturbed_[z], undisturbed_[w]));
  // Masks and leaves stay numbered, since analyses know them by their identity.
  if (levels == kFoldingReach && inst.type != kBool && x && !has(inst.op, kPredicated)) {
    undisturbed_[old] = kFoldingReach;
    return builder_.append_folded(inst);
  }
  const Value result = builder_.make(inst);
  const bool is_new = result.id + 1 == builder_.function().size();
  if (is_new && builder_[result].op == inst.op) {
    undisturbed_[old] = std::min<u8>(levels + 1, kFoldingReach);
  }
  return result;
}

Value Rewriter::copy_if(Value old, Value condition) {
  const Value else_marker{source_[old].imm};
  map_[old] = map_[else_marker] = condition;
  if (condition == Builder::kFalse) return else_marker;
  if (condition != Builder::kTrue) builder_.begin_if(condition);
  return old;
}

Value Rewriter::copy_control(Value old, Value condition) {
  const Inst& inst = source_[old];
  const auto is_decided = [](Value test) {
    return test == Builder::kTrue || test == Builder::kFalse;
  };
  builder_.set_offset(source_.offsets[old.id]);
  switch (inst.op) {
    case Op::If: return copy_if(old, condition ? condition : mapped(inst.args[0]));
    case Op::Else:
      if (map_[old] == Builder::kTrue) return Value{inst.imm};
      builder_.begin_else();
      break;
    case Op::EndIf:
      if (!is_decided(map_[Value{inst.imm}])) builder_.end_if();
      break;
    case Op::Phi:
      if (const Value test = map_[Value{inst.imm}]; is_decided(test)) {
        map_[old] = mapped(inst.args[test == Builder::kTrue ? 0 : 1]);
      } else {
        const Value from_then = mapped(inst.args[0]);
        map_[old] = builder_.phi(from_then, mapped(inst.args[1]));
      }
      break;
    case Op::Loop: builder_.begin_loop(); break;
    case Op::LoopPhi: {
      const Value initial = mapped(inst.args[0]);
      const bool invariant = inst.args[1] == old || inst.args[1] == inst.args[0];
      map_[old] = invariant ? initial : builder_.loop_phi(initial, inst.flags);
      break;
    }
    case Op::EndLoop:
      for (Value phi{inst.imm + 1}; source_[phi].op <= Op::Undef || source_[phi].op == Op::LoopPhi;
           ++phi.id) {
        const auto [initial, next, unused1, unused2] = source_[phi].args;
        if (is_live(phi) && next != phi && next != initial)
          builder_.set_next(map_[phi], mapped(next));
      }
      builder_.end_loop(condition ? condition : mapped(inst.args[0]));
      break;
    case Op::Exit: map_[old] = builder_.exit(mapped(inst.args[0])); break;
    default: break;
  }
  // No rule looks inside a phi.
  if (inst.type != kVoid && builder_[map_[old]].op == inst.op) undisturbed_[old] = kFoldingReach;
  return old;
}

Function simplify(const Function& source) {
  Rewriter rewriter(source);
  Builder& b = rewriter.builder();
  return rewriter.run([&](Value, const Inst& inst) { return b.make(inst); });
}

}  // namespace relane::ir
