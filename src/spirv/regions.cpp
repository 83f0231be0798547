#include "spirv/regions.hpp"

namespace relane::spirv {

using ir::Op;
using ir::Value;

void Regions::emit(Value value) {
  const ir::Inst& inst = e_.function[value];
  switch (inst.op) {
    case Op::If: return begin_if(inst.args[0]);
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
  for (Value value{after.id + 1}; value.id < e_.function.size(); ++value.id) {
    const ir::Inst& inst = e_.function[value];
    if (inst.op != op && inst.op > Op::Undef) break;
    if (inst.op != op || live_[value] == 0) continue;
    const View view = view_for(inst);
    phis_.push_back({value, view, e_.get(inst.args[0], view)});
  }
}

void Regions::begin_if(Value condition) {
  Writer& writer = e_.writer;
  const Id test = e_.get(condition);
  const Id then_label = writer.new_id();
  Open open{.merge = writer.new_id(), .head = e_.current_label(), .first_phi = phis_.size()};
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
  e_.writer.effect(spv::OpBranch, {open.merge});
  e_.close_scope(open.outer_scope);
  e_.open_scope();
  open.else_start = e_.writer.code().size();
  e_.label(e_.writer.new_id());
}

void Regions::end_if() {
  const Open open = open_.back();
  open_.pop_back();
  const std::span phis = std::span(phis_).subspan(open.first_phi);
  for (PendingPhi& phi : phis) phi.second = e_.get(e_.function[phi.value].args[1], phi.view);

  Section& code = e_.writer.code();
  Id else_end = e_.current_label();
  if (code.size() == open.else_start + 2) {
    code.truncate(open.else_start);
    else_end = open.head;
  } else {
    code[open.else_operand] = code[open.else_start + 1];
    code.add(spv::OpBranch, {open.merge});
  }
  e_.close_scope(open.outer_scope);
  e_.label(open.merge);
  for (const PendingPhi& phi : phis) {
    const Id type = e_.type(e_.function[phi.value].type, phi.view);
    e_.define(phi.value,
              e_.writer.op(spv::OpPhi, type, {phi.first, open.other, phi.second, else_end}),
              phi.view);
  }
  phis_.truncate(open.first_phi);
}

void Regions::begin_loop(Value loop) {
  Writer& writer = e_.writer;
  const size_t first_phi = phis_.size();
  collect_phis(loop, Op::LoopPhi);
  const Id entry = e_.current_label();
  const Open open{.merge = writer.new_id(),
                  .head = writer.new_id(),
                  .other = writer.new_id(),
                  .outer_scope = e_.open_scope(),
                  .first_phi = first_phi,
                  .two_exits = !e_.host.features.has(Feature::LoopResults)};
  open_.push_back(open);
  writer.effect(spv::OpBranch, {open.head});
  e_.label(open.head);
  for (PendingPhi& phi : std::span(phis_).subspan(first_phi)) {
    const Id type = e_.type(e_.function[phi.value].type, phi.view);
    e_.define(phi.value, writer.op(spv::OpPhi, type, {phi.first, entry, 0, open.other}), phi.view);
    phi.first = static_cast<u32>(writer.code().size()) - 2;
  }
  const Id body = writer.new_id();
  const Id leave = open.two_exits ? is_out_of_trips(entry, open.other) : 0;
  writer.effect(spv::OpLoopMerge, {open.merge, open.other, spv::LoopControlMaskNone});
  if (open.two_exits) {
    writer.effect(spv::OpBranchConditional, {leave, open.merge, body});
  } else {
    writer.effect(spv::OpBranch, {body});
  }
  e_.label(body);
}

/// A host without LoopResults keeps a loop's results only in phis that it cannot fold away. So the
/// loop gets a second exit, after 2^32 - 1 trips, which that host never makes.
Id Regions::is_out_of_trips(Id entry, Id continue_target) {
  Writer& writer = e_.writer;
  const Id type = e_.uint_type();
  const Id trips = writer.op(spv::OpPhi, type, {e_.uint_constant(0), entry, 0, continue_target});
  const size_t next_operand = writer.code().size() - 2;
  const Id next = writer.op(spv::OpIAdd, type, {trips, e_.uint_constant(1)});
  writer.code()[next_operand] = next;
  return writer.op(spv::OpIEqual, e_.bool_type(), {trips, e_.uint_constant(~0U)});
}

void Regions::end_loop(Value end) {
  const Open open = open_.back();
  open_.pop_back();
  for (const PendingPhi& phi : std::span(phis_).subspan(open.first_phi)) {
    const Id next = e_.get(e_.function[phi.value].args[1], phi.view);
    e_.writer.code()[phi.first] = next;
  }
  phis_.truncate(open.first_phi);
  if (open.two_exits) collect_phis(end, Op::Exit);
  const Id test = e_.get(e_.function[end].args[0]);
  e_.writer.effect(spv::OpBranch, {open.other});
  e_.label(open.other);
  e_.writer.effect(spv::OpBranchConditional, {test, open.head, open.merge});
  e_.close_scope(open.outer_scope);
  e_.label(open.merge);
  for (const PendingPhi& result : std::span(phis_).subspan(open.first_phi)) {
    const Id type = e_.type(e_.function[result.value].type, result.view);
    const Id zero = e_.writer.constant(spv::OpConstantNull, type);
    e_.define(result.value,
              e_.writer.op(spv::OpPhi, type, {result.first, open.other, zero, open.head}),
              result.view);
  }
  phis_.truncate(open.first_phi);
}

void Regions::begin_guard(Value predicate) { begin_if(predicate); }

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
