#include "passes/ordering/waitless_loops.hpp"

#include <algorithm>
#include <bit>

#include "analysis/choice.hpp"
#include "analysis/lane_address.hpp"
#include "ir/access.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

/// What a compare-and-swap expects to find. None for any other instruction.
Value comparand_of(const ir::Function& function, const ir::Inst& inst) {
  constexpr ir::AtomicOp kSwap = ir::AtomicOp::CompareSwap;
  if (inst.op == Op::Atomic && ir::Access::unpack(inst.imm).atomic == kSwap) return inst.args[3];
  if (inst.op != Op::BufferAtomic || ir::BufferAccess::unpack(inst.imm).atomic != kSwap) return {};
  const ir::Inst& data = function[inst.args[3]];
  return data.op == Op::Compose && inst.type == ir::kB32 ? data.args[1] : Value{};
}

bool is_same_in_all_trips(const ir::Function& function, Value loop, Value value, u32 depth) {
  const ir::Inst& inst = function[value];
  if (value.id < loop.id || inst.op == Op::Const) return true;
  const bool is_function_of_operands =
      inst.op == Op::Load ? ir::Access::unpack(inst.imm).space == ir::Space::Constant
                          : has(inst.op, ir::kPure) && !has(inst.op, ir::kCrossLane);
  return is_function_of_operands && depth > 0 && std::ranges::all_of(inst.args, [&](Value arg) {
           return is_same_in_all_trips(function, loop, arg, depth - 1);
         });
}

Bdd lanes_that_go_on(const ir::Function& function, analysis::Truth& truth, Value loop) {
  Value lanes = analysis::condition_of(function, loop);
  analysis::for_each_result(function, loop, Op::LoopPhi, [&](Value phi) {
    if ((function[phi].flags & ir::kStillLooping) != 0) lanes = function[phi].args[1];
  });
  return truth.of(lanes);
}

/// Without the choices that all who go on make alike. None if `phi` is not one of the loop's.
Value value_in_next_trip(const ir::Function& function, analysis::Truth& truth, Value loop,
                         Value phi) {
  Value next;
  analysis::for_each_result(function, loop, Op::LoopPhi, [&](Value each) {
    if (each == phi) next = function[phi].args[1];
  });
  const Bdd continues = lanes_that_go_on(function, truth, loop);
  for (u32 step = 0; step < 8 && analysis::is_choice(function[next]); ++step) {
    const analysis::Choice sides = analysis::sides_of(function, next);
    const Bdd taken = truth.table().both(continues, truth.of(sides.condition));
    if (taken == continues) next = sides.if_true;
    if (taken == Bdd::False) next = sides.if_false;
  }
  return next;
}

}  // namespace

bool moves_on(const ir::Function& function, analysis::Truth& truth, Value loop, Value access) {
  constexpr u32 kLongestStep = 4096;
  if (!has(function[access].op, ir::kAccess)) return false;
  u32 bytes = 0;
  const analysis::LaneAddress address =
      analysis::LaneAddresses(function).of(function[access].args[1]);
  for (const analysis::LaneAddress::Term& term : address.terms) {
    const Value phi{term.value.id & ~analysis::LaneAddress::kTripsOf};
    if (is_same_in_all_trips(function, loop, phi, 4)) continue;
    const ir::Inst& next = function[value_in_next_trip(function, truth, loop, phi)];
    const auto step =
        next.op == Op::Add && next.args[0] == phi ? function.constant(next.args[1]) : std::nullopt;
    if (!step || *step == 0) return false;
    // A term for the phi's trips has the step's power of two in its factor.
    bytes += (term.value == phi ? term.factor : term.factor >> std::countr_zero(*step)) * *step;
  }
  return bytes != 0 && std::min(bytes, 0 - bytes) <= kLongestStep;
}

bool is_retried_swap(const ir::Function& function, analysis::Truth& truth, Value loop,
                     Value access) {
  constexpr u32 kFurthestTest = 64;
  const ir::Inst& swap = function[access];
  const Value expected = comparand_of(function, swap);
  if (expected.id < loop.id || !is_same_in_all_trips(function, loop, swap.args[1], 4) ||
      (swap.op == Op::BufferAtomic && !is_same_in_all_trips(function, loop, swap.args[2], 4))) {
    return false;
  }
  BddTable& table = truth.table();
  const Bdd continues = lanes_that_go_on(function, truth, loop);
  if (value_in_next_trip(function, truth, loop, expected) != access) return false;
  const Bdd made = truth.of(swap.args[0]);
  for (Value test = access; test.id < std::min(function[loop].imm, access.id + kFurthestTest);
       ++test.id) {
    const ir::Inst& inst = function[test];
    if ((inst.op != Op::Eq && inst.op != Op::Ne) ||
        std::minmax(inst.args[0].id, inst.args[1].id) != std::minmax(expected.id, access.id)) {
      continue;
    }
    const Bdd failed = inst.op == Op::Ne ? truth.of(test) : BddTable::negate(truth.of(test));
    if (table.implies(continues, table.both(made, failed))) return true;
  }
  return false;
}

}  // namespace relane::passes
