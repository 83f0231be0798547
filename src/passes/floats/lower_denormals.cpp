#include "passes/floats/lower_denormals.hpp"

#include <span>

#include "ir/float_math.hpp"
#include "ir/rewriter.hpp"
#include "passes/floats/fma_by_parts.hpp"
#include "passes/floats/keep_denormals.hpp"
#include "passes/floats/lower_floats.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::Op;
using ir::Value;

namespace {

/// The least f64 that rounds to a normal f32, if the f32's exponent had no lower bound.
constexpr double kLeastUnflushed = 0x1p-126 - 0x1p-151;

Value narrowed_and_flushed(Builder& b, Value x) {
  const FloatMath single(b, ir::kB32);
  const FloatMath wide(b, ir::kB64);
  const Value size = wide.abs(x);
  const Value is_flushed = wide.less(size, kLeastUnflushed);
  const Value tiny = b.select(is_flushed, single.constant(0), single.constant(0x1p-126));
  const Value is_tiny = wide.less(size, 0x1p-126);
  const Value signed_tiny = single.signed_like(tiny, wide.top(x));
  return b.select(is_tiny, signed_tiny, b.op(Op::DoubleToFloat, x));
}

Value flushed_by_hand(Builder& b, const ir::Inst& inst, const Host& host, bool may_fuse) {
  const auto [x, y, z, w] = inst.args;
  const FloatMath math(b, ir::kB32);
  switch (inst.op) {
    case Op::DoubleToFloat: return narrowed_and_flushed(b, x);
    case Op::FMul: return math.flushed_product(x, y);
    case Op::FMad:
      if (may_fuse && (inst.flags & ir::kExact) == 0) break;
      return b.op(Op::FlushDenormal, math.add(math.flushed_product(x, y), z));
    case Op::Fma: {
      if (host.features.has(Feature::FusedMultiplyAdd) || !host.features.has(Feature::Float64)) {
        return math.flushed_product(x, y, z);
      }
      const Value wide_x = b.op(Op::FloatToDouble, x);
      const Value wide_y = b.op(Op::FloatToDouble, y);
      return narrowed_and_flushed(b, fma_of_widened(b, wide_x, wide_y, b.op(Op::FloatToDouble, z)));
    }
    default: break;
  }
  return b.op(Op::FlushDenormal, b.make(without_request(inst)));
}

/// A test after each sum and product would cost many times the operation. So a batch of arithmetic
/// is first left to the host, and made again with care only if it came near a denormal.
class DenormalLowering {
 public:
  DenormalLowering(const ir::Function& source, const Host& host, bool may_fuse)
      : source_(source),
        host_(host),
        may_fuse_(may_fuse),
        rewriter_(source),
        b_(rewriter_.builder()),
        is_speculated_(source) {}

  ir::Function run() {
    for (Value old{1}; old.id < source_.size() && !b_.is_full(); ++old.id) {
      if (!rewriter_.is_live(old)) continue;
      if (has(source_[old].op, ir::kControl)) {
        old = rewriter_.copy_control(old);
      } else if (const SmallVector<Value, 64> batch = batch_from(old); batch.size() > 1) {
        lower_batch(batch);
        old = batch.back();
      } else {
        const ir::Inst inst = rewriter_.mapped_inst(old);
        const Value result = lowered(inst);
        rewriter_.remap(old, result ? result : rewriter_.keep(old, inst));
      }
    }
    return b_.finish_pass(source_);
  }

 private:
  Value lowered(const ir::Inst& inst) {
    if ((inst.flags & ir::kKeepDenormals) != 0) return with_denormals_kept(b_, inst, host_);
    const bool flushes = (inst.flags & (ir::kFlushes | ir::kHostFlushes)) == ir::kFlushes;
    return flushes ? flushed_by_hand(b_, inst, host_, may_fuse_) : Value{};
  }
  Value made_with_care(const ir::Inst& inst) {
    const Value result = lowered(inst);
    return result ? result : b_.make(inst);
  }

  bool is_worth_speculating(const ir::Inst& inst) const {
    return (inst.flags & ir::kKeepDenormals) != 0 && inst.type == ir::kB32 &&
           (inst.op == Op::FAdd || inst.op == Op::FSub || inst.op == Op::FMul ||
            (inst.op == Op::Fma && host_.features.has(Feature::FusedMultiplyAdd)));
  }

  /// The arithmetic from `first` on, as far as the last of it that is worth speculating on.
  SmallVector<Value, 64> batch_from(Value first) const {
    constexpr size_t kLongestBatch = 64;
    SmallVector<Value, 64> batch;
    if (!is_worth_speculating(source_[first])) return batch;
    for (Value old = first; old.id < source_.size() && old.id < first.id + 4 * kLongestBatch &&
                            batch.size() < kLongestBatch;
         ++old.id) {
      const Op op = source_[old].op;
      if (!rewriter_.is_live(old)) continue;
      if (ir::group_of(op) != ir::Group::Arithmetic && op != Op::Select) break;
      batch.push_back(old);
    }
    while (!is_worth_speculating(source_[batch.back()])) batch.pop_back();
    return batch;
  }

  void lower_batch(std::span<const Value> batch) {
    const FloatMath math(b_, ir::kB32);
    SmallVector<Value, 64> speculated;
    Value takes_denormal = Builder::kFalse;
    Value least;
    for (const Value old : batch) {
      const ir::Inst inst = rewriter_.mapped_inst(old);
      if (!is_worth_speculating(inst)) {
        rewriter_.remap(old, speculated.push_back(made_with_care(inst)));
        continue;
      }
      for (u32 i = 0; inst.args[i]; ++i) {
        const Value operand = source_[old].args[i];
        if (operand.id >= batch.front().id && is_speculated_[operand] != 0) continue;
        takes_denormal = b_.bit_or(takes_denormal, is_denormal(b_, inst.args[i]));
      }
      is_speculated_[old] = 1;
      rewriter_.remap(old, speculated.push_back(b_.make(without_request(inst))));
      const Value size = math.abs(speculated.back());
      least = least ? b_.op(Op::FMin, least, size) : size;
    }
    b_.begin_if(b_.bit_or(takes_denormal, math.less(least, 0x1p-126)));
    for (const Value old : batch) rewriter_.remap(old, made_with_care(rewriter_.mapped_inst(old)));
    b_.end_if();
    for (size_t i = 0; i < batch.size(); ++i) {
      rewriter_.remap(batch[i], b_.phi(rewriter_.mapped(batch[i]), speculated[i]));
    }
  }

  const ir::Function& source_;
  const Host& host_;
  bool may_fuse_;
  ir::Rewriter rewriter_;
  Builder& b_;
  ir::ValueMap<u8> is_speculated_;
};

}  // namespace

ir::Function lower_denormals(const ir::Function& function, const Host& host,
                             const Approximations& approximations) {
  return DenormalLowering(function, host, approximations.allows(Approximation::FusedMad)).run();
}

}  // namespace relane::passes
