#include "passes/lanes/keep_quads_together.hpp"

#include "analysis/choice.hpp"
#include "analysis/uniformity.hpp"
#include "ir/builder.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

/// Finds the regions that a whole quad has to enter together, and the votes that decide them.
class QuadRegions {
 public:
  QuadRegions(const ir::Function& wave, const ir::Liveness& live)
      : wave_(wave), region_of_(wave), needed_(wave) {
    SmallVector<Value> open{Value{}};
    for (Value value{1}; value.id < wave.size(); ++value.id) {
      const Op op = wave[value].op;
      if (op == Op::Launched) launched = value;
      if (!has(op, ir::kControl | ir::kCrossLane | ir::kNeedsQuad)) continue;
      if (op == Op::ReadFirst && live[value] != 0) reads.push_back(value);
      if (op == Op::EndIf || op == Op::EndLoop) open.pop_back();
      region_of_[value] = open.back();
      if (op == Op::If || op == Op::Loop) open.push_back(value);
      if (has(op, ir::kNeedsQuad | ir::kWithinQuad) && live[value] != 0) need(open.back());
    }
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      follow(value);
    }
  }

  Value launched;
  SmallVector<Value> votes;
  SmallVector<Value> loops;
  /// Every ReadFirst, wherever it stands.
  SmallVector<Value> reads;

 private:
  void need(Value value) {
    if (value && std::exchange(needed_[value], 1) == 0) work_.push_back(value);
  }

  void follow(Value value) {
    const ir::Inst& inst = wave_[value];
    if (inst.op == Op::Any) votes.push_back(value);
    if (inst.op == Op::Loop) loops.push_back(value);
    if (inst.op == Op::Any || inst.op == Op::If || inst.op == Op::Loop) need(region_of_[value]);
    if (inst.op == Op::Any) return;
    if (inst.op == Op::Loop) need(analysis::condition_of(wave_, value));
    if (inst.op == Op::Phi || inst.op == Op::Exit) need(Value{inst.imm});
    for (const Value arg : inst.args) {
      if (wave_[arg].type == ir::kBool) need(arg);
    }
  }

  const ir::Function& wave_;
  /// For markers and cross-lane operations: the If or Loop around them.
  ir::ValueMap<Value> region_of_;
  ir::ValueMap<u8> needed_;
  SmallVector<Value> work_;
};

/// Lanes stay until their quad leaves. If it has only one mind, they are active throughout.
void hold_lanes_in_loop(ir::Function& function, Value loop, analysis::Truth& truth) {
  analysis::for_each_result(function, loop, Op::LoopPhi, [&](Value phi) {
    ir::Inst& inst = function.code[phi.id];
    if ((std::exchange(inst.flags, 0) & ir::kStillLooping) == 0) return;
    BddTable& table = truth.table();
    const Bdd entered = truth.of(inst.args[0]);
    const Bdd repeats = truth.of(analysis::condition_of(function, loop));
    if (table.implies(table.both(repeats, table.same(truth.of(phi), entered)),
                      table.same(truth.of(inst.args[1]), entered))) {
      inst.args[1] = inst.args[0];
    }
  });
}

}  // namespace

std::optional<ir::Function> keep_quads_together(const ir::Function& wave, const ir::Liveness& live,
                                                analysis::Truth& truth) {
  const bool uses_quad = wave.uses_any({Op::GuestImageQuadRead, Op::ImageQuadSample, Op::ImageLod,
                                        Op::QuadAny, Op::QuadRead, Op::QuadSwap});
  if (wave.header.grouping != ir::Grouping::Quad ||
      !((wave.uses(Op::Any) && uses_quad) || wave.uses(Op::ReadFirst))) {
    return std::nullopt;
  }
  const QuadRegions regions(wave, live);
  if ((regions.votes.empty() && regions.reads.empty()) || !regions.launched) return std::nullopt;
  const auto uniformity = analysis::find_uniformity(wave, analysis::Among::LanesOfQuad);
  ir::Function result = wave;
  result.ops[static_cast<u8>(Op::And)] = true;
  for (const Value read : regions.reads) {
    const auto [lanes, value, z, w] = wave[read].args;
    if (uniformity[value] != analysis::Uniform::No && truth.implies(lanes, regions.launched))
      result.code[read.id] = {.op = Op::And, .type = ir::kB32, .args = {value, value}};
  }
  for (const Value vote : regions.votes) {
    ir::Inst& inst = result.code[vote.id];
    // A mask that reaches past the quad is left for the proof to turn down.
    if (!truth.implies(inst.args[0], regions.launched)) continue;
    if (uniformity[inst.args[0]] == analysis::Uniform::No) {
      inst.op = Op::QuadAny;
      result.ops[static_cast<u8>(Op::QuadAny)] = true;
    } else {
      inst.op = Op::And;
      inst.args[1] = ir::Builder::kTrue;
    }
  }
  analysis::Truth new_truth(result);
  for (const Value loop : regions.loops) hold_lanes_in_loop(result, loop, new_truth);
  return result;
}

}  // namespace relane::passes
