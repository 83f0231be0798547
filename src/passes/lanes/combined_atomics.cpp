#include "passes/lanes/combined_atomics.hpp"

#include <algorithm>

#include "ir/builder.hpp"
#include "ir/guest_atomics.hpp"
#include "isa/image_access.hpp"
#include "passes/lanes/wave_idioms.hpp"

namespace relane::passes {

using ir::Builder;
using ir::Op;
using ir::Value;

namespace {

struct AtomicParts {
  ir::AtomicOp op;
  Value data;
  /// The operands that say where it goes.
  std::array<Value, 2> place;
};

/// Of an atomic on one dword.
std::optional<AtomicParts> parts_of_atomic(const ir::Function& function, const ir::Inst& inst) {
  const auto [predicate, y, z, w] = inst.args;
  if (inst.op == Op::GuestImageWrite) {
    const auto access = isa::ImageAccess::from_bits(inst.imm);
    if (access.verb != isa::ImageVerb::Atomic || access.dmask != 1 || function[w].op != Op::Compose)
      return std::nullopt;
    return AtomicParts{ir::atomic_of(access.atomic()), function[w].args[0], {y, z}};
  }
  if (inst.type != ir::kB32) return std::nullopt;
  if (inst.op == Op::BufferAtomic)
    return AtomicParts{ir::BufferAccess::unpack(inst.imm).atomic, w, {y, z}};
  if (inst.op == Op::ImageAtomic)
    return AtomicParts{static_cast<ir::AtomicOp>(inst.imm), function[w].args[1], {y, z}};
  const auto access = ir::Access::unpack(inst.imm);
  if (inst.op != Op::Atomic || access.space == ir::Space::Scratch) return std::nullopt;
  return AtomicParts{access.atomic, z, {y}};
}

Op combining_op_of(ir::AtomicOp op) {
  switch (op) {
    case ir::AtomicOp::Add:
    case ir::AtomicOp::Sub: return Op::Add;
    case ir::AtomicOp::MinS: return Op::MinS;
    case ir::AtomicOp::MinU: return Op::MinU;
    case ir::AtomicOp::MaxS: return Op::MaxS;
    case ir::AtomicOp::MaxU: return Op::MaxU;
    case ir::AtomicOp::And: return Op::And;
    case ir::AtomicOp::Or: return Op::Or;
    case ir::AtomicOp::Xor: return Op::Xor;
    default: return Op::None;
  }
}

/// The operand of `inst` that is not `known`, if `inst` is an `op` of `known`.
Value beside(const ir::Inst& inst, Op op, Value known) {
  if (inst.op != op) return {};
  return inst.args[0] == known ? inst.args[1] : inst.args[1] == known ? inst.args[0] : Value{};
}

}  // namespace

bool CombinedAtomics::is_uniform(Value value) {
  if (!uniformity_) uniformity_ = analysis::find_uniformity(wave_);
  return (*uniformity_)[value] != analysis::Uniform::No;
}

const Ladder* CombinedAtomics::ladder_at(Value value) {
  if (!ladders_) ladders_ = find_ladders(wave_, live_);
  const auto found = std::ranges::lower_bound(*ladders_, value.id, {},
                                              [](const Ladder& each) { return each.value.id; });
  return found != ladders_->end() && found->value == value ? &*found : nullptr;
}

Value CombinedAtomics::seen_by(Bdd lanes, Value value) {
  constexpr u32 kMostSelects = 8;
  for (u32 step = 0; step < kMostSelects && wave_[value].op == Op::Select; ++step) {
    const auto [condition, if_true, if_false, unused] = wave_[value].args;
    const Bdd chosen = truth_.table().both(lanes, truth_.of(condition));
    if (chosen != lanes && chosen != Bdd::False) break;
    value = chosen == lanes ? if_true : if_false;
  }
  return value;
}

bool CombinedAtomics::elects_from(Value test, Value lanes) {
  const Value mask = mask_elected_from(wave_, test);
  return (mask && truth_.of(mask) == truth_.of(lanes)) || lanes_that_elect(test) == lanes;
}

/// The mask of which `predicate` is the first lane.
Value CombinedAtomics::lanes_that_elect(Value predicate) {
  const ir::Inst& inst = wave_[predicate];
  const bool is_joined = inst.op == Op::And;
  for (const Value test :
       {is_joined ? inst.args[0] : predicate, is_joined ? inst.args[1] : Value{}}) {
    const Value lanes = mask_elected_from(wave_, test);
    if (lanes && truth_.of(predicate) == truth_.table().both(truth_.of(lanes), truth_.of(test)))
      return lanes;
  }
  return {};
}

/// For Xor it is the count's lowest bit.
bool CombinedAtomics::is_count(const CombinedAtomic& combined, Value value, bool is_prefix) {
  constexpr u32 kBitsOfCount = 127;
  const std::optional<u32> kept =
      wave_[value].op == Op::And ? wave_.constant(wave_[value].args[1]) : std::nullopt;
  if (combined.op == Op::Xor ? kept != 1U : (kept.value_or(~0U) & kBitsOfCount) != kBitsOfCount)
    return false;
  if (kept) value = wave_[value].args[0];
  const Value mask =
      is_prefix ? mask_counted_below_by(wave_, value) : mask_counted_by(wave_, value);
  return mask && truth_.of(mask) == truth_.of(combined.lanes);
}

/// What `value` is the count of lanes times.
std::optional<Multiple> CombinedAtomics::per_lane(const CombinedAtomic& combined, Value value,
                                                  bool is_prefix, u32 depth) {
  if (is_count(combined, value, is_prefix)) return Multiple{};
  const ir::Inst& inst = wave_[value];
  const bool adds = inst.op == Op::Add || inst.op == Op::Sub;
  if (depth == 0 || (!adds && inst.op != Op::Mul && inst.op != Op::Shl)) return std::nullopt;
  auto first = per_lane(combined, inst.args[0], is_prefix, depth - 1);
  const auto second = per_lane(combined, inst.args[1], is_prefix, depth - 1);
  if (adds) {
    if (!first || !second || first->value != second->value) return std::nullopt;
    return Multiple{first->value,
                    first->factor + (inst.op == Op::Add ? second->factor : 0 - second->factor)};
  }
  const Value other = inst.args[first ? 1 : 0];
  if (!first && inst.op == Op::Mul) first = second;
  if (!first) return first;
  if (const auto bits = wave_.constant(other))
    return Multiple{first->value, first->factor * (inst.op == Op::Shl ? 1U << *bits % 32 : *bits)};
  if (inst.op == Op::Shl || first->value || !is_uniform(other)) return std::nullopt;
  return Multiple{other, first->factor};
}

/// With every lane on, the count is a constant and has been folded in.
std::optional<Multiple> CombinedAtomics::per_lane_of_wave(Value total) const {
  const ir::Inst& inst = wave_[total];
  const std::optional<u32> bits = wave_.constant(inst.op == Op::Const ? total : inst.args[1]);
  if (!bits || (inst.op != Op::Const && inst.op != Op::Shl && inst.op != Op::Mul))
    return std::nullopt;
  const auto factor = static_cast<i32>(inst.op == Op::Shl ? 1U << *bits % 32 : *bits);
  const auto lanes = static_cast<i32>(wave_.header.wave_size);
  if (factor % lanes != 0) return std::nullopt;
  return Multiple{inst.args[0], static_cast<u32>(factor / lanes)};
}

bool CombinedAtomics::match_ladder(CombinedAtomic& combined, Value total) {
  const Bdd lanes = truth_.of(combined.lanes);
  const Ladder* ladder = ladder_at(total);
  if (ladder != nullptr && ladder->lanes != Ladder::Lanes::All) return false;
  // Where results are wanted, ACO takes the last lane's operand and the total below it.
  const ir::Inst& read = wave_[total];
  const Value last = read.op == Op::ReadLane ? mask_whose_last_is(wave_, read.args[1]) : Value{};
  if (ladder == nullptr && last && truth_.of(last) == lanes) {
    const ir::Inst& sum = wave_[seen_by(lanes, read.args[0])];
    for (u32 i = 0; i < 2 && sum.op == combined.op; ++i) {
      const Ladder* below = ladder_at(sum.args[i]);
      if (below != nullptr && below->lanes == Ladder::Lanes::BelowOwn &&
          seen_by(lanes, below->source) == seen_by(lanes, sum.args[1 - i])) {
        ladder = below;
      }
    }
  }
  if (ladder == nullptr || ladder->op != combined.op) return false;
  if (lanes != Bdd::True && wave_.constant(seen_by(BddTable::negate(lanes), ladder->source)) !=
                                identity_of(combined.op)) {
    return false;
  }
  combined.total = CombinedAtomic::Total::Ladder;
  combined.operand = {seen_by(lanes, ladder->source)};
  combined.partial = ladder->source;
  return true;
}

//     do { i = first(left); sum = sum op ReadLane(x, i); left &= ~bit(i) } while (Any(left))
bool CombinedAtomics::match_loop(CombinedAtomic& combined, Value total) {
  const ir::Inst& exit = wave_[total];
  const ir::Inst& step = wave_[exit.args[0]];
  if (exit.op != Op::Exit || step.op != combined.op) return false;
  const auto is_own_phi = [&](Value value) {
    return wave_[value].op == Op::LoopPhi && value.id > exit.imm;
  };
  const Value sum = step.args[is_own_phi(step.args[0]) ? 0 : 1];
  const ir::Inst& read = wave_[beside(step, combined.op, sum)];
  if (!is_own_phi(sum) || wave_[sum].args[1] != exit.args[0] || read.op != Op::ReadLane ||
      wave_.constant(wave_[sum].args[0]) != identity_of(combined.op)) {
    return false;
  }
  const Bdd lanes = truth_.of(combined.lanes);
  const Value left = mask_whose_first_is(wave_, read.args[1]);
  if (!is_own_phi(left) || truth_.of(wave_[left].args[0]) != lanes) return false;
  const Value next = wave_[left].args[1];
  const ir::Inst& others = wave_[beside(wave_[next], Op::And, left)];
  if (others.op != Op::Not || mask_elected_from(wave_, others.args[0]) != left) return false;

  // On gfx7 the test goes through VCC, and so through EXEC.
  const ir::Inst* vote = &wave_[analysis::condition_of(wave_, Value{exit.imm})];
  if (vote->op == Op::Any && vote->args[0] != next)
    vote = &wave_[beside(wave_[vote->args[0]], Op::And, combined.lanes)];
  const Value operand = seen_by(lanes, read.args[0]);
  if (vote->op != Op::Any || vote->args[0] != next ||
      (operand.id > exit.imm && wave_[operand].op != Op::Const)) {
    return false;
  }
  combined.total = CombinedAtomic::Total::Loop;
  combined.operand = {operand};
  combined.partial = sum;
  return true;
}

bool CombinedAtomics::match_total(CombinedAtomic& combined, Value total) {
  if (match_loop(combined, total) || match_ladder(combined, total)) return true;
  combined.operand = {total};
  if (combined.op != Op::Add && combined.op != Op::Xor) return is_uniform(total);
  const bool is_whole_wave = combined.lanes == Builder::kTrue && combined.op == Op::Add;
  const auto operand = is_whole_wave ? per_lane_of_wave(total) : per_lane(combined, total, false);
  combined.total = CombinedAtomic::Total::Counted;
  combined.operand = operand.value_or(Multiple{});
  return operand && is_uniform(total);
}

std::optional<CombinedAtomic> CombinedAtomics::describe(Value value) {
  const ir::Inst& inst = wave_[value];
  const auto parts = parts_of_atomic(wave_, inst);
  if (!parts) return std::nullopt;
  CombinedAtomic combined{.atomic = value,
                          .lanes = lanes_that_elect(inst.args[0]),
                          .op = combining_op_of(parts->op),
                          .subtracts = parts->op == ir::AtomicOp::Sub};
  if (!combined.lanes || combined.op == Op::None || !is_uniform(parts->place[0]) ||
      !is_uniform(parts->place[1]) || !match_total(combined, parts->data)) {
    return std::nullopt;
  }
  return combined;
}

bool CombinedAtomics::is_total_below(const CombinedAtomic& combined, Value value) {
  const Bdd lanes = truth_.of(combined.lanes);
  value = seen_by(lanes, value);
  const ir::Inst& inst = wave_[value];
  switch (combined.total) {
    case CombinedAtomic::Total::Same: {
      const Bdd first = truth_.of(wave_[combined.atomic].args[0]);
      return inst.op == Op::Select && elects_from(inst.args[0], combined.lanes) &&
             wave_.constant(inst.args[1]) == identity_of(combined.op) &&
             seen_by(truth_.table().both(lanes, BddTable::negate(first)), inst.args[2]) ==
                 combined.operand.value;
    }
    case CombinedAtomic::Total::Counted: return per_lane(combined, value, true) == combined.operand;
    case CombinedAtomic::Total::Ladder: {
      const Ladder* const ladder = ladder_at(value);
      return ladder != nullptr && ladder->lanes == Ladder::Lanes::BelowOwn &&
             ladder->source == combined.partial && ladder->op == combined.op;
    }
    case CombinedAtomic::Total::Loop: break;
  }
  // Each trip writes the total so far to the lane that it reads.
  const ir::Inst& write = wave_[inst.args[0]];
  if (inst.op != Op::Exit || write.op != Op::Select || write.args[1] != combined.partial)
    return false;
  const Value sum = wave_[combined.partial].args[1];
  const ir::Inst& read = wave_[beside(wave_[sum], combined.op, combined.partial)];
  const ir::Inst& kept = wave_[write.args[2]];
  return kept.op == Op::LoopPhi && kept.args[1] == inst.args[0] && write.args[2].id > inst.imm &&
         combined.partial.id > inst.imm &&
         mask_elected_from(wave_, write.args[0]) == mask_whose_first_is(wave_, read.args[1]);
}

}  // namespace relane::passes
