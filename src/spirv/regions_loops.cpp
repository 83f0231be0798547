// The loops among the regions: their phis, and their ways out.
#include <algorithm>

#include "spirv/regions.hpp"

namespace relane::spirv {

using ir::Op;
using ir::Value;

namespace {

/// Whether `value` can be seen to differ between the trips of `loop`.
bool varies_in(const ir::Function& function, Value loop, Value value, u32& steps) {
  const ir::Inst& inst = function[value];
  if (value.id < loop.id || steps == 0) return false;
  --steps;
  if (!has(inst.op, ir::kPure) && inst.op != Op::Phi) return true;
  return std::ranges::any_of(inst.args,
                             [&](Value arg) { return varies_in(function, loop, arg, steps); });
}

/// NVIDIA's compiler (580) crashes on a Bool that takes one value from the second trip on.
bool goes_round_as_number(const ir::Function& function, Value loop, Value phi) {
  const ir::Inst& inst = function[phi];
  u32 steps = 32;
  return inst.type == ir::kBool && !function.constant(inst.args[1]) &&
         !varies_in(function, loop, inst.args[1], steps);
}

}  // namespace

void Regions::begin_loop(Value loop) {
  Writer& writer = e_.writer;
  const size_t first_phi = phis_.size();
  collect_phis(loop, Op::LoopPhi);
  const std::span phis = std::span(phis_).subspan(first_phi);
  for (PendingPhi& phi : phis) {
    if (goes_round_as_number(e_.function, loop, phi.value))
      phi.first = phi.number = as_number(phi.first);
  }
  const Id entry = e_.current_label();
  const bool counts_trips = !e_.rely_on(Feature::LoopResults);
  const Open open{.marker = loop,
                  .merge = writer.new_id(),
                  .head = writer.new_id(),
                  .other = writer.new_id(),
                  .outer_scope = e_.open_scope(),
                  .first_phi = first_phi,
                  .first_way_out = ways_out_.size()};
  ++open_loops_;
  open_.push_back(open);
  writer.effect(spv::OpBranch, {open.head});
  e_.label(open.head);
  for (PendingPhi& phi : phis) {
    const Id type = e_.type(phi.number != 0 ? ir::kB32 : e_.function[phi.value].type, phi.view);
    const Id id = writer.op(spv::OpPhi, type, {phi.first, entry, 0, open.other});
    e_.define(phi.value, id, phi.view);
    if (phi.number != 0) phi.number = id;
    phi.first = static_cast<u32>(writer.code().size()) - 2;
  }
  const Id body = writer.new_id();
  const Id leave = counts_trips ? is_out_of_trips(entry, open.other) : 0;
  writer.effect(spv::OpLoopMerge,
                {open.merge, open.other,
                 is_worth_unrolling(loop) ? spv::LoopControlUnrollMask : spv::LoopControlMaskNone});
  if (counts_trips) {
    writer.effect(spv::OpBranchConditional, {leave, open.merge, body});
  } else {
    writer.effect(spv::OpBranch, {body});
  }
  e_.label(body);
  for (const PendingPhi& phi : phis) {
    if (phi.number == 0) continue;
    e_.define(phi.value,
              writer.op(spv::OpINotEqual, e_.bool_type(), {phi.number, e_.uint_constant(0)}));
  }
}

Id Regions::as_number(Id condition) {
  return e_.writer.op(spv::OpSelect, e_.uint_type(),
                      {condition, e_.uint_constant(1), e_.uint_constant(0)});
}

/// A counter that doubles or halves from a constant, as in a scan or a reduction, allows few trips.
/// NVIDIA's driver does not work that out, and with the trips apart the addresses are constants.
bool Regions::is_worth_unrolling(Value loop) const {
  constexpr u32 kLongestBody = 128;
  const ir::Function& function = e_.function;
  if (function[loop].imm - loop.id > kLongestBody) return false;
  for (Value inner{loop.id + 1}; inner.id < function[loop].imm; ++inner.id) {
    if (function[inner].op == Op::Loop) return false;
  }
  bool shifts = false;
  for_each_after(function, live_, loop, Op::LoopPhi, [&](Value phi) {
    const ir::Inst* next = &function[function[phi].args[1]];
    if (next->op == Op::Phi) next = &function[next->args[0]];
    shifts |= (next->op == Op::Shl || next->op == Op::ShrU || next->op == Op::ShrS) &&
              next->args[0] == phi && function.constant(next->args[1]) &&
              function.constant(function[phi].args[0]);
  });
  return shifts;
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
    Id next = e_.get(e_.function[phi.value].args[1], phi.view);
    if (phi.number != 0) next = as_number(next);
    e_.writer.code()[phi.first] = next;
  }
  phis_.truncate(open.first_phi);
  --open_loops_;
  const Id test = e_.get(e_.function[end].args[0]);
  e_.writer.effect(spv::OpBranch, {open.other});
  e_.label(open.other);
  if (open.always_repeats) {
    e_.writer.effect(spv::OpBranch, {open.head});
  } else {
    note_way_out(open, RestOfTrip(e_.function, open.marker, {}));
    e_.writer.effect(spv::OpBranchConditional, {test, open.head, open.merge});
  }
  e_.close_scope(open.outer_scope);
  e_.label(open.merge);
  merge_results(open);
  if (open_loops_ == 0 && !e_.rely_on(Feature::UnboundedLoops)) faults_.after_loop(open.marker);
}

/// At the end of an arm of the innermost open region.
bool Regions::break_if_loop_ends(bool then) {
  constexpr size_t kDeepestBreak = 6;
  constexpr size_t kMostWaysOut = 4096;
  size_t first = open_.size();
  while (e_.function[open_[first - 1].marker].op == Op::If) {
    if (open_.size() - --first > kDeepestBreak) return false;
  }
  Open& loop = open_[first - 1];
  SmallVector<Arm> arms;
  for (const Open& each : std::span(open_).subspan(first)) {
    arms.push_back({each.marker, each.else_start == 0});
  }
  const RestOfTrip rest(e_.function, loop.marker, arms);
  if (ways_out_.size() > kMostWaysOut || rest.repeats() != false || !rest.can_be_skipped(live_)) {
    return false;
  }
  note_way_out(loop, rest);
  e_.writer.effect(spv::OpBranch, {loop.merge});
  arms.back().then = !then;
  loop.always_repeats |= arms.size() == 1 && rest.repeats() == true;
  return true;
}

/// The first way out chooses the views.
void Regions::note_way_out(const Open& loop, const RestOfTrip& rest) {
  const bool is_first = ways_out_.size() == loop.first_way_out;
  size_t index = loop.first_way_out;
  ways_out_.push_back({e_.current_label()});
  for_each_after(
      e_.function, live_, Value{e_.function[loop.marker].imm}, Op::Exit, [&](Value exit) {
        const Value result = rest.chosen(e_.function[exit].args[0]);
        const View view =
            is_first ? e_.own_view(result).value_or(View::Uint) : ways_out_[++index].view;
        ways_out_.push_back({e_.current_label(), e_.get(result, view), view});
      });
}

void Regions::merge_results(const Open& loop) {
  const std::span ways = std::span(ways_out_).subspan(loop.first_way_out);
  const bool counts_trips = !e_.host.features.has(Feature::LoopResults);
  size_t stride = 1;
  while (stride < ways.size() && ways[stride].id != 0) ++stride;
  size_t index = 0;
  for_each_after(e_.function, live_, Value{e_.function[loop.marker].imm}, Op::Exit,
                 [&](Value exit) {
                   const WayOut& first = ways[++index];
                   if (stride == ways.size() && !counts_trips)
                     return e_.define(exit, first.id, first.view);
                   const Id type = e_.type(e_.function[exit].type, first.view);
                   SmallVector<Id> sources;
                   for (size_t i = index; i < ways.size(); i += stride)
                     sources.append({{ways[i].id, ways[i].block}});
                   if (counts_trips)
                     sources.append({{e_.writer.constant(spv::OpConstantNull, type), loop.head}});
                   e_.define(exit, e_.writer.op(spv::OpPhi, type, {}, sources), first.view);
                 });
  ways_out_.truncate(loop.first_way_out);
}

}  // namespace relane::spirv
