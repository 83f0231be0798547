#include "spirv/regions.hpp"

namespace relane::spirv {

using ir::Op;
using ir::Value;

void Regions::emit(Value value) {
  const ir::Inst& inst = e_.function[value];
  switch (inst.op) {
    case Op::If: return begin_if(value, inst.args[0]);
    case Op::Else: return begin_else(Value{inst.imm});
    case Op::EndIf: return end_if();
    case Op::Loop: return repeats(value) ? begin_loop(value) : void();
    case Op::EndLoop: return repeats(Value{inst.imm}) ? end_loop(value) : void();
    case Op::LoopPhi:
    case Op::Exit: return e_.own_view(value) ? void() : copy(value, inst.args[0]);
    default: return;  // A Phi comes with its markers.
  }
}

/// A loop that can make only one trip is written without its markers, and so without phis.
bool Regions::repeats(Value loop) const {
  return !e_.function.is_constant(e_.function[Value{e_.function[loop].imm}].args[0], 0);
}

void Regions::copy(Value value, Value original) {
  const View view = e_.own_view(original).value_or(View::Uint);
  e_.define(value, e_.get(original, view), view);
}

/// A guess that saves casts. The second operand has not been emitted yet.
View Regions::view_for(const ir::Inst& phi) const {
  const ir::Inst* second = &e_.function[phi.args[1]];
  for (u32 step = 0; step < 4 && (second->op == Op::Select || second->op == Op::Phi); ++step) {
    second = &e_.function[second->args[second->op == Op::Select ? 1 : 0]];
  }
  if (has(second->op, ir::kGivesFloat)) return View::Float;
  return e_.own_view(phi.args[0]).value_or(e_.own_view(phi.args[1]).value_or(View::Uint));
}

void Regions::collect_phis(Value after, Op op) {
  for_each_after(e_.function, live_, after, op, [&](Value value) {
    const ir::Inst& inst = e_.function[value];
    const View view = view_for(inst);
    phis_.push_back({value, view, e_.get(inst.args[0], view)});
  });
}

void Regions::begin_if(Value marker, Value condition) {
  Writer& writer = e_.writer;
  const Id test = e_.get(condition);
  const Id then_label = writer.new_id();
  Open open{.marker = marker,
            .merge = writer.new_id(),
            .head = e_.current_label(),
            .first_phi = phis_.size()};
  writer.effect(spv::OpSelectionMerge, {open.merge, spv::SelectionControlMaskNone});
  writer.effect(spv::OpBranchConditional, {test, then_label, open.merge});
  open.else_operand = writer.code().size() - 1;
  open.outer_scope = e_.open_scope();
  open_.push_back(open);
  e_.label(then_label);
}

void Regions::begin_else(Value end) {
  collect_phis(end, Op::Phi);
  Open& open = open_.back();
  open.other = e_.current_label();
  open.then_breaks = open_loops_ != 0 && break_if_loop_ends(true);
  if (!open.then_breaks) e_.writer.effect(spv::OpBranch, {open.merge});
  e_.close_scope(open.outer_scope);
  e_.open_scope();
  open.else_start = e_.writer.code().size();
  e_.label(e_.writer.new_id());
}

void Regions::end_if() {
  const Open open = open_.back();
  const bool else_breaks = open_loops_ != 0 && !open.then_breaks && break_if_loop_ends(false);
  open_.pop_back();
  const std::span phis = std::span(phis_).subspan(open.first_phi);
  for (PendingPhi& phi : phis) {
    if (!else_breaks) phi.second = e_.get(e_.function[phi.value].args[1], phi.view);
  }

  Section& code = e_.writer.code();
  Id else_end = e_.current_label();
  if (code.size() == open.else_start + 2) {
    code.truncate(open.else_start);
    else_end = open.head;
  } else {
    code[open.else_operand] = code[open.else_start + 1];
    if (!else_breaks) code.add(spv::OpBranch, {open.merge});
  }
  e_.close_scope(open.outer_scope);
  e_.label(open.merge);
  for (const PendingPhi& phi : phis) {
    if (open.then_breaks || else_breaks) {
      e_.define(phi.value, else_breaks ? phi.first : phi.second, phi.view);
      continue;
    }
    const Id type = e_.type(e_.function[phi.value].type, phi.view);
    e_.define(phi.value,
              e_.writer.op(spv::OpPhi, type, {phi.first, open.other, phi.second, else_end}),
              phi.view);
  }
  phis_.truncate(open.first_phi);
}

void Regions::begin_guard(Value predicate) { begin_if({}, predicate); }

void Regions::end_guard(Value guarded) {
  const Open open = open_.back();
  open_.pop_back();
  const std::optional<View> view = live_[guarded] != 0 ? e_.own_view(guarded) : std::nullopt;
  const Id result = view ? e_.get(guarded, *view) : 0;
  const Id inside = e_.current_label();
  e_.writer.effect(spv::OpBranch, {open.merge});
  e_.close_scope(open.outer_scope);
  e_.label(open.merge);
  if (!view) return;
  const Id type = e_.type(e_.function[guarded].type, *view);
  const Id zero = e_.writer.constant(spv::OpConstantNull, type);
  e_.define(guarded, e_.writer.op(spv::OpPhi, type, {result, inside, zero, open.head}), *view);
}

}  // namespace relane::spirv
