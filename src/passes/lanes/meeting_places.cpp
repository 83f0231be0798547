#include "passes/lanes/meeting_places.hpp"

#include <utility>

#include "analysis/choice.hpp"
#include "analysis/uniformity.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

/// For each instruction, the If or Loop around it.
ir::ValueMap<Value> find_enclosing_regions(const ir::Function& function) {
  ir::ValueMap<Value> regions(function);
  Value open;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Op op = function[value].op;
    if (op == Op::EndIf || op == Op::EndLoop) open = regions[open];
    regions[value] = open;
    if (op == Op::If || op == Op::Loop) open = value;
  }
  return regions;
}

}  // namespace

MeetingRegions find_meeting_regions(const ir::Function& wave, std::span<const Value> places) {
  const ir::ValueMap<Value> around = find_enclosing_regions(wave);
  ir::ValueMap<u8> needed(wave);
  SmallVector<Value> work;
  const auto need = [&](Value value) {
    if (value && std::exchange(needed[value], 1) == 0) work.push_back(value);
  };
  for (const Value place : places) need(wave[place].op == Op::Any ? place : around[place]);

  MeetingRegions found;
  while (!work.empty()) {
    const Value value = work.back();
    work.pop_back();
    const ir::Inst& inst = wave[value];
    if (inst.op == Op::Any || inst.op == Op::If || inst.op == Op::Loop) need(around[value]);
    if (inst.op == Op::Any) {
      found.votes.push_back(value);
      continue;
    }
    if (inst.op == Op::Loop) need(analysis::condition_of(wave, found.loops.push_back(value)));
    if (inst.op == Op::Phi || inst.op == Op::Exit) need(Value{inst.imm});
    // A scalar counter may be raised behind a vote too.
    for (const Value arg : inst.args) {
      if (wave[arg].type == ir::kBool || !has(inst.op, ir::kCrossLane)) need(arg);
    }
  }
  return found;
}

void hold_lanes_in_loops(ir::Function& wave, std::span<const Value> loops) {
  analysis::Truth truth(wave);
  BddTable& table = truth.table();
  for (const Value loop : loops) {
    analysis::for_each_result(wave, loop, Op::LoopPhi, [&](Value phi) {
      ir::Inst& inst = wave.code[phi.id];
      if ((std::exchange(inst.flags, 0) & ir::kStillLooping) == 0) return;
      // Lanes that all leave at once are active throughout.
      const Bdd entered = truth.of(inst.args[0]);
      const Bdd repeats = truth.of(analysis::condition_of(wave, loop));
      if (table.implies(table.both(repeats, table.same(truth.of(phi), entered)),
                        table.same(truth.of(inst.args[1]), entered))) {
        inst.args[1] = inst.args[0];
      }
    });
  }
}

}  // namespace relane::passes
