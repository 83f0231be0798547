#include "routes/fast/patch_masks.hpp"

#include "routes/inlining.hpp"
#include "routes/thread_run.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

/// A bit for each lane.
struct KnownMask {
  u64 is_true = 0;
  u64 is_false = 0;
};

ir::ValueMap<KnownMask> find_known_masks(const ir::Function& wave) {
  const ir::Liveness live = ir::find_live(wave);
  ir::ValueMap<KnownMask> masks(wave);
  for (u32 lane = 0; lane < wave.header.wave_size; ++lane) {
    run_thread(wave, live, lane, [&](Value value, const ir::ValueMap<Known>& known) {
      if (wave[value].type != ir::kBool || !known[value]) return;
      (*known[value] != 0 ? masks[value].is_true : masks[value].is_false) |= u64{1} << lane;
    });
  }
  return masks;
}

ir::Function settle_once(const ir::Function& wave) {
  const ir::ValueMap<KnownMask> masks = find_known_masks(wave);
  const u64 all = ~u64{0} >> (64 - wave.header.wave_size);
  const u64 launched = low_mask(wave.header.thread_count());
  ir::Builder b(wave.header, wave.size());
  const Value is_launched = launched == all ? ir::Builder::kTrue : b.op(Op::Launched);
  inline_function(b, wave, [&](Value old, const ir::Inst& inst) -> std::optional<Value> {
    if (inst.op == Op::Any) {
      const KnownMask votes = masks[wave[old].args[0]];
      if (votes.is_true == 0 && votes.is_false != all) return std::nullopt;
      return ir::Builder::boolean(votes.is_true != 0);
    }
    const KnownMask mask = masks[old];
    if (mask.is_false == all) return ir::Builder::kFalse;
    const bool combines_masks = inst.args[0] && b.type_of(inst.args[0]) == ir::kBool;
    if ((mask.is_false | launched) != all || inst.type != ir::kBool) return std::nullopt;
    if (mask.is_true == launched) return is_launched;
    return combines_masks ? b.make(inst) : b.bit_and(is_launched, b.make(inst));
  });
  return b.finish_pass(wave);
}

}  // namespace

// What the first round decides of a branch tells the second about the values that it merges.
ir::Function settle_patch_masks(const ir::Function& wave) { return settle_once(settle_once(wave)); }

}  // namespace relane::routes
