// Barriers, and operations across a subgroup. No subgroup has more lanes than one word has bits.
#include <algorithm>

#include "spirv_reader/context.hpp"
#include "usc/ir_forms.hpp"

namespace relane::spirv_reader {
namespace {

constexpr Value kYes = ir::Builder::kTrue;

struct Reduction {
  spv::Op from;
  Op op;
  /// For 32 bits.
  u32 identity;
};

constexpr auto kReductions = [] {
  using enum spv::Op;
  return std::to_array<Reduction>({{OpGroupNonUniformIAdd, Op::Add, 0},
                                   {OpGroupNonUniformFAdd, Op::FAdd, 0},
                                   {OpGroupNonUniformIMul, Op::Mul, 1},
                                   {OpGroupNonUniformFMul, Op::FMul, 0x3f800000},
                                   {OpGroupNonUniformSMin, Op::MinS, 0x7fffffff},
                                   {OpGroupNonUniformUMin, Op::MinU, ~0U},
                                   {OpGroupNonUniformFMin, Op::FMin, 0x7f800000},
                                   {OpGroupNonUniformSMax, Op::MaxS, 0x80000000},
                                   {OpGroupNonUniformUMax, Op::MaxU, 0},
                                   {OpGroupNonUniformFMax, Op::FMax, 0xff800000},
                                   {OpGroupNonUniformBitwiseAnd, Op::And, ~0U},
                                   {OpGroupNonUniformBitwiseOr, Op::Or, 0},
                                   {OpGroupNonUniformBitwiseXor, Op::Xor, 0},
                                   {OpGroupNonUniformLogicalAnd, Op::And, ~0U},
                                   {OpGroupNonUniformLogicalOr, Op::Or, 0},
                                   {OpGroupNonUniformLogicalXor, Op::Xor, 0}});
}();

/// SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote have the same operations, without a scope.
constexpr auto kUnscopedForms = [] {
  using enum spv::Op;
  return std::to_array<std::pair<spv::Op, spv::Op>>(
      {{OpSubgroupBallotKHR, OpGroupNonUniformBallot},
       {OpSubgroupFirstInvocationKHR, OpGroupNonUniformBroadcastFirst},
       {OpSubgroupReadInvocationKHR, OpGroupNonUniformBroadcast},
       {OpSubgroupAllKHR, OpGroupNonUniformAll},
       {OpSubgroupAnyKHR, OpGroupNonUniformAny},
       {OpSubgroupAllEqualKHR, OpGroupNonUniformAllEqual}});
}();

Value own_bit(Context& c) { return c.b.op(Op::Shl, c.b.constant(1), c.lanes.lane()); }
Value lanes_below(Context& c) { return c.b.add(own_bit(c), ~0U); }
Value lanes_up_to(Context& c) { return c.b.bit_or(lanes_below(c), own_bit(c)); }
Value every_lane(Context& c) { return c.b.constant(low_mask(c.lanes.size())); }

class SubgroupReader {
 public:
  SubgroupReader(Context& c, const Instruction& inst) : c_(c), b_(c.b), inst_(inst) {}

  bool read() {
    using enum spv::Op;
    usc::LaneExchange& lanes = c_.lanes;
    switch (inst_.opcode) {
      case OpGroupNonUniformElect:
        return give(b_.eq(b_.bit_and(lanes.ballot(kYes), lanes_below(c_)), 0));
      case OpGroupNonUniformAny: return give(b_.ne(lanes.ballot(condition()), 0));
      case OpGroupNonUniformAll: return give(holds_everywhere(condition()));
      case OpGroupNonUniformAllEqual: return give(all_equal());
      case OpGroupNonUniformBallot: {
        const Value zero = b_.constant(0);
        c_.define({lanes.ballot(condition()), zero, zero, zero});
        return true;
      }
      case OpGroupNonUniformInverseBallot: return give(b_.ne(b_.bit_and(mask(1), own_bit(c_)), 0));
      case OpGroupNonUniformBallotBitExtract: {
        const Value bits = mask(1);
        return give(b_.ne(b_.bit_and(b_.op(Op::ShrU, bits, word(2)), 1), 0));
      }
      case OpGroupNonUniformBallotBitCount: {
        const Value bits = mask(2);
        return give(b_.op(Op::BitCount, b_.bit_and(bits, lanes_combined())));
      }
      case OpGroupNonUniformBallotFindLSB: return give(b_.op(Op::FindLsb, mask(1)));
      case OpGroupNonUniformBallotFindMSB: return give(b_.op(Op::FindMsbU, mask(1)));
      case OpGroupNonUniformBroadcastFirst: return each(1, [&](Value x) { return lanes.first(x); });
      case OpGroupNonUniformBroadcast:
      case OpGroupNonUniformShuffle: return shuffle(word(2));
      case OpGroupNonUniformShuffleXor: return shuffle_by(Op::Xor);
      case OpGroupNonUniformShuffleUp: return shuffle_by(Op::Sub);
      case OpGroupNonUniformShuffleDown: return shuffle_by(Op::Add);
      case OpGroupNonUniformQuadBroadcast:
        return each(1, [&](Value x) { return lanes.quad_read(x, word(2)); });
      case OpGroupNonUniformQuadSwap:
        return each(1, [&](Value x) { return lanes.quad_swap(x, c_.constant(inst_[2]) % 3 + 1); });
      default: break;
    }
    for (const Reduction& reduction : kReductions) {
      if (reduction.from == inst_.opcode)
        return each(2, [&](Value x) { return reduce(reduction, x); });
    }
    return false;
  }

 private:
  Value condition() { return c_.scalar(inst_[1], ir::kBool); }
  Value word(u32 operand) { return c_.scalar(inst_[operand], ir::kB32); }
  Value mask(u32 operand) {
    return b_.bit_and(c_.words(inst_[operand], 1)[0], low_mask(c_.lanes.size()));
  }

  bool give(Value result) {
    c_.define({result});
    return true;
  }

  template <typename Compute>
  bool each(u32 operand, const Compute& compute) {
    Values values = c_.values(inst_[operand]);
    c_.require(values.size() <= 4, "an operand is not a scalar or a vector");
    for (size_t i = 0; i < values.size() && !c_.failed(); ++i) values[i] = compute(values[i]);
    c_.define(values);
    return true;
  }

  bool shuffle(Value source) {
    return each(1, [&](Value x) { return c_.lanes.shuffle(x, source); });
  }
  bool shuffle_by(Op op) {
    const Value lane = c_.lanes.lane();
    return shuffle(b_.op(op, lane, word(2)));
  }

  Value holds_everywhere(Value holds) { return b_.eq(c_.lanes.ballot(b_.bit_not(holds)), 0); }

  Value all_equal() {
    const Type& type = c_.type(c_.use(inst_[1]).type);
    const bool is_float = type.is_scalar() ? type.is_float : c_.type(type.element).is_float;
    Value same = kYes;
    for (const Value x : c_.values(inst_[1])) {
      const Value first = c_.lanes.first(x);
      const Value equal = b_.type_of(x) == ir::kBool ? b_.bit_not(b_.bit_xor(x, first))
                                                     : c_.op(is_float ? Op::FEq : Op::Eq, x, first);
      same = c_.op(Op::And, same, equal);
    }
    return c_.failed() ? same : holds_everywhere(same);
  }

  /// Those whose values go into this lane's result.
  Value lanes_combined() {
    switch (static_cast<spv::GroupOperation>(inst_[1])) {
      case spv::GroupOperation::Reduce: return every_lane(c_);
      case spv::GroupOperation::InclusiveScan: return lanes_up_to(c_);
      case spv::GroupOperation::ExclusiveScan: return lanes_below(c_);
      case spv::GroupOperation::ClusteredReduce: {
        const u32 size = std::min(c_.constant(inst_[3]), c_.lanes.size());
        const Value first = b_.bit_and(c_.lanes.lane(), 0 - size);
        return b_.op(Op::Shl, b_.constant(low_mask(size)), first);
      }
      default: c_.refuse("partitioned subgroup operations"); return every_lane(c_);
    }
  }

  Value reduce(const Reduction& reduction, Value x) {
    const ir::Type type = b_.type_of(x);
    const bool is_wide = type == ir::kB64 && has(reduction.op, ir::kAnyWidth);
    const bool is_bool = type == ir::kBool && has(reduction.op, ir::kBitwise);
    if (type != ir::kB32 && !is_wide && !is_bool) {
      c_.refuse("this subgroup operation on this type");
      return x;
    }
    const Value identity =
        is_bool   ? ir::Builder::boolean(reduction.identity != 0)
        : is_wide ? b_.constant64(static_cast<u64>(static_cast<i32>(reduction.identity)))
                  : b_.constant(reduction.identity);
    return c_.lanes.fold(x, lanes_combined(), identity,
                         [&](Value a, Value b) { return b_.op(reduction.op, a, b); });
  }

  Context& c_;
  ir::Builder& b_;
  const Instruction& inst_;
};

}  // namespace

Value subgroup_built_in(Context& c, spv::BuiltIn built_in, u32 component) {
  using enum spv::BuiltIn;
  ir::Builder& b = c.b;
  const auto mask = [&](Value low) {
    return component == 0 ? b.bit_and(low, every_lane(c)) : b.constant(0);
  };
  switch (built_in) {
    case SubgroupSize: return b.constant(c.lanes.size());
    case SubgroupLocalInvocationId: return c.lanes.lane();
    case NumSubgroups: return b.constant(c.lanes.subgroups());
    case SubgroupId: return c.lanes.subgroup();
    case SubgroupEqMask: return mask(own_bit(c));
    case SubgroupLtMask: return mask(lanes_below(c));
    case SubgroupLeMask: return mask(lanes_up_to(c));
    case SubgroupGeMask: return mask(b.bit_not(lanes_below(c)));
    case SubgroupGtMask: return mask(b.bit_not(lanes_up_to(c)));
    default: return {};
  }
}

bool read_subgroup_instruction(Context& c, const Instruction& inst) {
  for (const auto& [unscoped, scoped] : kUnscopedForms) {
    if (inst.opcode != unscoped) continue;
    const std::array operands{0U, inst[0], inst[1]};
    return SubgroupReader(c, {scoped, inst.offset, inst.type, inst.result, operands}).read();
  }
  if (inst.opcode != spv::Op::OpControlBarrier && inst.opcode != spv::Op::OpMemoryBarrier) {
    return SubgroupReader(c, inst).read();
  }
  // A subgroup's lanes are always together.
  const bool meets = inst.opcode == spv::Op::OpControlBarrier && c.is(ir::HostStage::Compute) &&
                     c.constant(inst[0]) != static_cast<u32>(spv::Scope::Subgroup);
  c.b.op(meets ? Op::Barrier : Op::Fence);
  return true;
}

}  // namespace relane::spirv_reader
