#include "passes/ordering/converge_barriers.hpp"

#include "analysis/uniformity.hpp"
#include "passes/ordering/place_barriers.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

void rename_barriers(ir::Function& function, Op from, Op to) {
  for (const Value event : function.events) {
    if (function[event].op == from) function.code[event.id].op = to;
  }
  function.ops[static_cast<u8>(from)] = false;
  function.ops[static_cast<u8>(to)] = true;
}

}  // namespace

bool barriers_pair_by_place(const ir::Function& wave, analysis::Truth& truth) {
  if (wave.header.thread_count() <= wave.header.wave_size) return true;
  /// A loop, or one side of an if.
  struct Stretch {
    Value head;
    u32 end;
    bool is_else = false;
  };
  u32 last_barrier = 0;
  for (const Value event : wave.events) {
    if (wave[event].op == Op::Barrier) last_barrier = event.id;
  }
  const auto uniformity = analysis::find_uniformity(wave);
  SmallVector<Stretch> open;
  const auto skips_to_end = [&](size_t level) {
    const Stretch& stretch = open[level];
    const Value condition = analysis::condition_of(wave, stretch.head);
    if (uniformity[condition] == analysis::Uniform::InWorkgroup) return true;
    if (last_barrier > stretch.end) return false;
    const Bdd taken = stretch.is_else ? BddTable::negate(truth.of(condition)) : truth.of(condition);
    return std::all_of(open.begin(), open.begin() + level, [&](const Stretch& outer) {
      return wave[outer.head].op == Op::If ||
             (wave[stretch.head].op == Op::If &&
              truth.table().implies(truth.of(analysis::condition_of(wave, outer.head)), taken));
    });
  };
  for (Value value{1}; value.id <= last_barrier; ++value.id) {
    const ir::Inst& inst = wave[value];
    if (inst.op == Op::If || inst.op == Op::Loop) open.push_back({value, inst.imm});
    if (inst.op == Op::Else) open.back() = {open.back().head, inst.imm, true};
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop) open.pop_back();
    for (size_t level = 0; inst.op == Op::Barrier && level < open.size(); ++level) {
      if (!skips_to_end(level)) return false;
    }
  }
  return true;
}

void defer_barriers(ir::Function& lane) { rename_barriers(lane, Op::Barrier, Op::WaveBarrier); }

ir::Function converge_barriers(ir::Function function) {
  if (function.header.form != ir::Form::Lane || !function.uses(Op::WaveBarrier)) return function;
  ir::ValueMap<u8> places(function);
  for (const Value event : function.events)
    places[event] = function[event].op == Op::WaveBarrier ? 1 : 0;
  rename_barriers(function, Op::WaveBarrier, Op::Barrier);
  const auto uniformity = analysis::find_uniformity(function, analysis::Among::AllLanes);
  return place_barriers(function, ir::find_live(function), places, {.op = Op::Barrier},
                        [&](Value region) {
                          return uniformity[analysis::condition_of(function, region)] !=
                                 analysis::Uniform::InWorkgroup;
                        });
}

}  // namespace relane::passes
