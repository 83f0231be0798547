#include "passes/lanes/split_atomics.hpp"

#include "ir/access.hpp"
#include "ir/rewriter.hpp"
#include "passes/lanes/combined_atomics.hpp"
#include "passes/lanes/wave_idioms.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

/// Which atomics to split, and which values are then their results.
class SplitPlan {
 public:
  struct Entry {
    /// One more than the place in `atomics` of the one that this value is, or carries the result
    /// of.
    u32 atomic = 0;
    /// For a lane's result: the value that carries it.
    Value carrier;
    /// For a mask that holds just the first lane of another: that one.
    Value elected_from;
  };

  SplitPlan(const ir::Function& wave, const ir::Liveness& live, analysis::Truth& truth)
      : entries(wave), wave_(wave), truth_(truth), combined_(wave, live, truth) {
    for (const Value event : wave.events) {
      if (const auto combined = combined_.describe(event)) {
        atomics.push_back(*combined);
        entries[event].atomic = static_cast<u32>(atomics.size());
      }
    }
    if (atomics.empty()) return;
    SmallVector<u8> has_results(atomics.size());
    for (Value value = atomics[0].atomic; value.id < wave.size(); ++value.id) {
      if (live[value] == 0) continue;
      const Value source = wave[value].args[0];
      if (entries[source].atomic != 0 && carries_result(wave[value])) {
        entries[value].atomic = entries[source].atomic;
      } else if (const Value carrier = entries[value].carrier = carrier_for(wave[value])) {
        has_results[entries[carrier].atomic - 1] = 1;
      }
    }
    for (size_t i = 0; i < atomics.size(); ++i) {
      CombinedAtomic& each = atomics[i];
      // Lane 0 can make such an atomic by itself, and that is faster.
      const bool is_independent = each.lanes == Builder::kTrue && has_results[i] == 0 &&
                                  (each.total == CombinedAtomic::Total::Same ||
                                   each.total == CombinedAtomic::Total::Counted);
      if (is_independent) {
        each.atomic = {};
      } else {
        entries[wave[each.atomic].args[0]].elected_from = each.lanes;
        has_work = true;
      }
    }
  }

  const CombinedAtomic* atomic_behind(Value value) const {
    const u32 place = entries[value].atomic;
    return place != 0 && atomics[place - 1].atomic ? &atomics[place - 1] : nullptr;
  }

  SmallVector<CombinedAtomic> atomics;
  ir::ValueMap<Entry> entries;
  bool has_work = false;

 private:
  /// It may leave the branch that skips the atomic in an empty wave, but no other.
  bool carries_result(const ir::Inst& inst) const {
    if (inst.op != Op::Phi) return inst.op == Op::Component && inst.imm == 0;
    const ir::Inst& vote = wave_[wave_[Value{inst.imm}].args[0]];
    return vote.op == Op::Any && vote.args[0] == wave_[atomic_behind(inst.args[0])->atomic].args[0];
  }

  Value carrier_for(const ir::Inst& inst) {
    if (inst.type != ir::kB32 || !has(inst.op, ir::kInteger)) return {};
    for (u32 i = 0; i < (has(inst.op, ir::kCommutes) ? 2U : 1U); ++i) {
      const ir::Inst& read = wave_[first_lane_read_in(wave_, inst.args[i])];
      if (read.op != Op::ReadFirst) continue;
      const ir::Inst& written = wave_[read.args[1]];
      const Value carrier = written.op == Op::Select ? written.args[1] : read.args[1];
      const CombinedAtomic* const atomic = atomic_behind(carrier);
      if (atomic != nullptr && inst.op == (atomic->subtracts ? Op::Sub : atomic->op) &&
          truth_.of(read.args[0]) == truth_.of(atomic->lanes) &&
          combined_.seen_by(truth_.of(wave_[atomic->atomic].args[0]), read.args[1]) == carrier &&
          combined_.is_total_below(*atomic, inst.args[1 - i])) {
        return carrier;
      }
    }
    return {};
  }

  const ir::Function& wave_;
  analysis::Truth& truth_;
  CombinedAtomics combined_;
};

class AtomicSplitter {
 public:
  AtomicSplitter(const ir::Function& wave, const ir::Liveness& live, const SplitPlan& plan)
      : wave_(wave), plan_(plan), rewriter_(wave, live), b_(rewriter_.builder()), own_(wave) {}

  ir::Function run() {
    for (Value old{1}; old.id < wave_.size(); ++old.id) {
      if (!rewriter_.is_live(old)) continue;
      const ir::Inst& inst = wave_[old];
      if (!has(inst.op, ir::kControl)) {
        rewriter_.remap(old, replacement_for(old, rewriter_.mapped_inst(old)));
        continue;
      }
      if (inst.op == Op::Phi && own_[inst.args[0]] && plan_.atomic_behind(old) != nullptr) {
        const Value own = own_[inst.args[0]];
        own_[old] = b_.in_scope(own) ? own : b_.phi(own, b_.undef(ir::kB32));
      }
      old = rewriter_.copy_control(old);
    }
    return b_.finish();
  }

 private:
  Value replacement_for(Value old, const ir::Inst& inst) {
    if (const Value carrier = plan_.entries[old].carrier; own_[carrier]) return own_[carrier];
    if (const Value lanes = plan_.entries[wave_[old].args[0]].elected_from;
        lanes && inst.op == Op::Any) {
      return b_.op(Op::Any, rewriter_.mapped(lanes));
    }
    const CombinedAtomic* const atomic = plan_.atomic_behind(old);
    if (atomic == nullptr) return rewriter_.keep(old, inst);
    const Value result = b_.make(old == atomic->atomic ? for_each_lane(inst, *atomic) : inst);
    if (inst.type != ir::kB32) return result;
    own_[old] = result;
    return b_.op(Op::ReadFirst, rewriter_.mapped(atomic->lanes), result);
  }

  ir::Inst for_each_lane(ir::Inst inst, const CombinedAtomic& atomic) {
    const auto [value, factor] = atomic.operand;
    const Value data = value ? b_.mul(rewriter_.mapped(value), factor) : b_.constant(factor);
    inst.args[0] = rewriter_.mapped(atomic.lanes);
    if (inst.op == Op::Atomic) {
      inst.args[2] = data;
    } else if (inst.op == Op::BufferAtomic) {
      auto access = ir::BufferAccess::unpack(inst.imm);
      access.one_address = true;
      inst.imm = access.pack();
      inst.args[3] = data;
    } else if (inst.op == Op::ImageAtomic) {
      ir::Inst operands = b_[inst.args[3]];
      operands.args[1] = data;
      inst.args[3] = b_.make(operands);
    } else {
      const Value zero = b_.constant(0);
      inst.args[3] = b_.compose(std::array{data, zero, zero, zero});
    }
    return inst;
  }

  const ir::Function& wave_;
  const SplitPlan& plan_;
  ir::Rewriter rewriter_;
  Builder& b_;
  /// For an atomic, and each value that carries its result: the lane's own.
  ir::ValueMap<Value> own_;
};

}  // namespace

std::optional<ir::Function> split_atomics(const ir::Function& wave, const ir::Liveness& live,
                                          analysis::Truth& truth) {
  if (!wave.uses_any({Op::Ballot, Op::ReadFirst, Op::ReadLane}) ||
      !wave.uses_any({Op::Atomic, Op::BufferAtomic, Op::GuestImageWrite, Op::ImageAtomic})) {
    return std::nullopt;
  }
  const SplitPlan plan(wave, live, truth);
  if (!plan.has_work) return std::nullopt;
  return AtomicSplitter(wave, live, plan).run();
}

}  // namespace relane::passes
