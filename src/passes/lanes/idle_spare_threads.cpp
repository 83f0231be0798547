#include "passes/lanes/idle_spare_threads.hpp"

#include <algorithm>

#include "analysis/uniformity.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using analysis::Uniform;
using ir::Op;
using ir::Value;

/// Marks each If and Loop in which the whole workgroup meets.
ir::ValueMap<u8> find_meeting_regions(const ir::Function& function) {
  ir::ValueMap<u8> meets(function, 0);
  SmallVector<Value> regions;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Op op = function[value].op;
    if (op == Op::If || op == Op::Loop) regions.push_back(value);
    if (op == Op::EndIf || op == Op::EndLoop) regions.pop_back();
    if (op != Op::Barrier && op != Op::GroupAny) continue;
    for (const Value region : regions) meets[region] = 1;
  }
  return meets;
}

/// Without barriers, spare threads skip everything. With them, they do what the whole workgroup
/// does alike, since that decides which barriers it reaches, and are masked out of all else.
class SpareThreadIdler {
 public:
  explicit SpareThreadIdler(const ir::Function& function)
      : source_(function), rewriter_(function), b_(rewriter_.builder()) {}

  ir::Function run(const std::function<Value(ir::Builder&)>& count_threads) {
    const Value count = count_threads(b_);
    has_thread_ = is_real_ = b_.op(Op::LtU, b_.op(Op::LocalIndex), count);
    if (source_.header.form == ir::Form::Wave) {
      const u32 size = source_.header.wave_size;
      const Value wave = source_.header.thread_count() > size ? b_.op(Op::WaveId) : b_.constant(0);
      is_real_ = b_.op(Op::LtU, b_.mul(wave, size), count);
    }
    if (source_.uses(Op::Barrier) || source_.uses(Op::GroupAny)) {
      mask_spare_threads();
    } else {
      skip_spare_threads();
    }
    return b_.finish_pass(source_);
  }

 private:
  template <typename Control, typename Other>
  void walk(Control copy_control, Other copy_other) {
    for (Value old{1}; old.id < source_.size() && !b_.is_full(); ++old.id) {
      if (!rewriter_.is_live(old)) continue;
      if (has(source_[old].op, ir::kControl)) {
        old = copy_control(old);
      } else {
        rewriter_.remap(old, copy_other(old, rewriter_.mapped_inst(old)));
      }
    }
  }

  void skip_spare_threads() {
    b_.begin_if(is_real_);
    walk([&](Value old) { return rewriter_.copy_control(old); },
         [&](Value old, const ir::Inst& inst) {
           return inst.op == Op::Launched ? has_thread_ : rewriter_.keep(old, inst);
         });
    if (!b_.is_full()) b_.end_if();
  }

  /// Marks what spare threads might do otherwise than launched ones, and the ends of such loops.
  ir::ValueMap<u8> find_divergent() const {
    const ir::ValueMap<Uniform> uniformity = analysis::find_uniformity(source_);
    const ir::ValueMap<u8> meets = find_meeting_regions(source_);
    const auto varies = [&](Value value) { return uniformity[value] != Uniform::InWorkgroup; };
    ir::ValueMap<u8> divergent(source_, 0);
    SmallVector<u8> regions{u8{0}};
    for (Value value{1}; value.id < source_.size(); ++value.id) {
      const ir::Inst& inst = source_[value];
      if (inst.op == Op::If || inst.op == Op::Loop) {
        const bool splits = meets[value] == 0 && varies(analysis::condition_of(source_, value));
        regions.push_back(splits ? u8{1} : u8{regions.back()});
      }
      const bool has_own_operands = has(inst.op, ir::kPredicated) &&
                                    (varies(value) || std::ranges::any_of(inst.args, varies));
      divergent[value] = has_own_operands ? u8{1} : regions.back();
      if (inst.op == Op::EndIf || inst.op == Op::EndLoop) regions.pop_back();
    }
    return divergent;
  }

  void mask_spare_threads() {
    const ir::ValueMap<u8> divergent = find_divergent();
    const auto copy_control = [&](Value old) {
      if (source_[old].op != Op::EndLoop || divergent[old] == 0) return rewriter_.copy_control(old);
      const Value repeats = rewriter_.mapped(source_[old].args[0]);
      return rewriter_.copy_control(old, b_.bit_and(repeats, is_real_));
    };
    walk(copy_control, [&](Value old, ir::Inst inst) {
      // Folding has relied on every wave having a lane.
      if (inst.op == Op::Launched)
        return b_.bit_and(b_.op(Op::Launched), b_.bit_or(has_thread_, b_.bit_not(is_real_)));
      const bool is_effect = has(inst.op, ir::kEffect) && inst.op != Op::Span;
      const bool is_shared =
          has(inst.op, ir::kPredicated) && ir::group_of(inst.op) != ir::Group::Private;
      if (inst.op != Op::GroupAny && !(is_shared && (is_effect || divergent[old] != 0)))
        return rewriter_.keep(old, inst);
      inst.args[0] = b_.bit_and(inst.args[0], is_real_);
      return b_.make(inst);
    });
  }

  const ir::Function& source_;
  ir::Rewriter rewriter_;
  ir::Builder& b_;
  Value has_thread_;
  /// Of the lane or, in the wave form, of the wave.
  Value is_real_;
};

}  // namespace

ir::Function idle_spare_threads(const ir::Function& function,
                                const std::function<Value(ir::Builder&)>& count_threads) {
  return SpareThreadIdler(function).run(count_threads);
}

}  // namespace relane::passes
