#include "ir/rewriter.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace relane::ir {
namespace {

bool is_decided(Value test) { return test == Builder::kTrue || test == Builder::kFalse; }

[[gnu::always_inline]] inline Value copy_of_phi(Rewriter& rewriter, const Inst& phi) {
  if (const Value test = rewriter.mapped(Value{phi.imm}); is_decided(test))
    return rewriter.mapped(phi.args[test == Builder::kTrue ? 0 : 1]);
  const Value from_then = rewriter.mapped(phi.args[0]);
  return rewriter.builder().phi(from_then, rewriter.mapped(phi.args[1]));
}

}  // namespace

Rewriter::Rewriter(const Function& source, Liveness live)
    : source_(source),
      live_(std::move(live)),
      map_(source, kUnmapped),
      builder_(source.header, source.size() + source.size() / 4) {
  map_[Value{}] = 0;
}

[[gnu::noinline]] Value Rewriter::map_constant(Value old) {
  const Inst& inst = source_[old];
  const Value value =
      inst.type == kB32 && inst.op == Op::Const ? builder_.constant(inst.imm) : builder_.make(inst);
  map_[old] = value.id;
  return value;
}

[[gnu::noinline]] void Rewriter::map_constants(const Inst& inst) {
  for (const Value arg : inst.args) mapped(arg);
}

[[gnu::flatten]] Value Rewriter::keep(Value old, const Inst& inst) {
  const auto [x, y, z, w] = source_[old].args;
  const u32 disturbance = (map_[x] | map_[y] | map_[z] | map_[w]) & kDisturbed;
  const u32 fresh = builder_.function().size();
  Value result;
  if (disturbance != 0 || !x || !has(inst.op, kPure)) {
    result = builder_.make(inst);
  } else {
    // Masks stay numbered, as leaves do, since analyses know them by their identity.
    result = inst.type == kBool ? builder_.make_folded(inst) : builder_.append_folded(inst);
  }
  if (result.id != fresh || builder_[result].op != inst.op) {
    map_[old] = result.id | kDisturbed;
  } else {
    map_[old] = result.id | (has(inst.op, kPure) ? disturbance >> 1 & kDisturbed : 0);
  }
  return result;
}

[[gnu::flatten, gnu::noinline]] void Rewriter::keep_as_it_is(Value old) {
  keep(old, mapped_inst(old));
}

Value Rewriter::keep_until(const Shown& shown, Value first, u32 end) {
  using Way = Shown::Way;
  end = std::min(end, source_.size());
  const Inst* inst = source_.code.data() + first.id;
  const u32* const offsets = source_.offsets.data();
  const u8* const live = &live_[Value{}];
  u32* const map = &map_[Value{}];
  size_t id = first.id;
  for (; id < end; ++id, ++inst) {
    if (live[id] == 0) continue;
    const Value old{static_cast<u32>(id)};
    const Op op = inst->op;
    const Way way = shown.ways_[static_cast<u8>(op)];
    if (way == Way::Copy) [[likely]] {
      const size_t fresh = builder_.function().code.size();
      Inst* const copy = builder_.draft();
      std::memcpy(static_cast<void*>(copy), inst, offsetof(Inst, args));
      const auto map_operand = [&](u32 i) { return copy->args[i].id = map[inst->args[i].id]; };
      u32 entries = map_operand(0);
      entries |= map_operand(1);
      entries |= map_operand(2);
      entries |= map_operand(3);
      if (entries <= kIdBits && inst->type != kBool) {
        builder_.set_offset(offsets[id]);
        map[id] = builder_.accept_draft(fresh, op).id;
        continue;
      }
      if (shown.masks_ && source_[inst->args[0]].type == kBool) break;
      if (entries <= kIdBits) {
        builder_.set_offset(offsets[id]);
        const Value mask = builder_.make_folded(Inst(*copy));
        map[id] = mask.id == fresh ? mask.id : mask.id | kDisturbed;
      } else {
        keep_as_it_is(old);
      }
    } else if (way == Way::Constant) {
      if (map[id] != kUnmapped) continue;
      const bool is_number = op == Op::Const && inst->type == kB32;
      map[id] = (is_number ? builder_.constant(inst->imm) : map_constant(old)).id;
    } else if (way == Way::Show) {
      break;
    } else if (way == Way::Keep) {
      keep_as_it_is(old);
    } else if (op == Op::Phi) {
      builder_.set_offset(offsets[id]);
      remap(old, copy_of_phi(*this, *inst));
    } else {
      id = copy_control(old).id;
      inst = source_.code.data() + id;
    }
  }
  return Value{static_cast<u32>(id)};
}

Value Rewriter::copy_if(Value old, Value condition) {
  const Value else_marker{source_[old].imm};
  map_[old] = map_[else_marker] = condition.id;
  if (condition == Builder::kFalse) return else_marker;
  if (condition != Builder::kTrue) builder_.begin_if(condition);
  return old;
}

[[gnu::flatten, gnu::noinline]] Value Rewriter::copy_control(Value old, Value condition) {
  const Inst& inst = source_[old];
  builder_.set_offset(source_.offsets[old.id]);
  switch (inst.op) {
    case Op::If: return copy_if(old, condition ? condition : mapped(inst.args[0]));
    case Op::Else:
      if (mapped(old) == Builder::kTrue) return Value{inst.imm};
      builder_.begin_else();
      break;
    case Op::EndIf:
      if (!is_decided(mapped(Value{inst.imm}))) builder_.end_if();
      break;
    case Op::Phi: remap(old, copy_of_phi(*this, inst)); break;
    case Op::Loop: builder_.begin_loop(); break;
    case Op::LoopPhi: {
      const Value initial = mapped(inst.args[0]);
      const bool invariant = inst.args[1] == old || inst.args[1] == inst.args[0];
      remap(old, invariant ? initial : builder_.loop_phi(initial, inst.flags));
      break;
    }
    case Op::EndLoop:
      for (Value phi{inst.imm + 1}; is_constant(source_[phi].op) || source_[phi].op == Op::LoopPhi;
           ++phi.id) {
        const auto [initial, next, unused1, unused2] = source_[phi].args;
        if (is_live(phi) && next != phi && next != initial)
          builder_.set_next(mapped(phi), mapped(next));
      }
      builder_.end_loop(condition ? condition : mapped(inst.args[0]));
      break;
    case Op::Exit: remap(old, builder_.exit(mapped(inst.args[0]))); break;
    default: break;
  }
  return old;
}

Function simplify(const Function& source) {
  Rewriter rewriter(source);
  Builder& b = rewriter.builder();
  return rewriter.run([&](Value, const Inst& inst) { return b.make(inst); });
}

}  // namespace relane::ir
