#include "ir/rewriter.hpp"
#include "usc/ir_forms.hpp"
#include "usc/lane_exchange.hpp"
#include "usc/passes.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

/// Instructions with no marker of control flow between them get the same number.
ir::ValueMap<u32> number_stretches(const ir::Function& function) {
  ir::ValueMap<u32> stretches(function);
  u32 stretch = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    if (has(function[value].op, ir::kControl)) ++stretch;
    stretches[value] = stretch;
  }
  return stretches;
}

/// The guest takes a derivative as the difference of two reads within its quad.
Value as_derivative(ir::Rewriter& rewriter, Value old, const ir::ValueMap<u32>& stretches) {
  const ir::Function& source = rewriter.source();
  const ir::Inst& difference = source[old];
  auto [there, here, unused1, unused2] = difference.args;
  const bool flushes =
      source[there].op == Op::FlushDenormal && source[here].op == Op::FlushDenormal;
  if (flushes) {
    there = source[there].args[0];
    here = source[here].args[0];
  }
  const u32 lane = source[there].imm;
  // Past a branch, the quad that made the reads may no longer be whole.
  if (source.header.stage != ir::HostStage::Fragment || difference.type != ir::kB32 ||
      source[there].op != Op::QuadRead || source[here].op != Op::QuadRead ||
      source[there].args[0] != source[here].args[0] || source[here].imm != 0 ||
      (lane != 1 && lane != 2) || stretches[there] != stretches[old]) {
    return {};
  }
  ir::Builder& b = rewriter.builder();
  const Value read = rewriter.mapped(source[here].args[0]);
  const Value step = b.op_imm(Op::Derivative, lane == 2 ? kAlongY : 0,
                              flushes ? b.op(Op::FlushDenormal, read) : read);
  return (difference.flags & ir::kFlushes) != 0 ? b.op(Op::FlushDenormal, step) : step;
}

}  // namespace

ir::Function lower_lanes(const ir::Function& function) {
  const ir::ValueMap<u32> stretches = number_stretches(function);
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  LaneExchange lanes(b);
  const bool is_spread = function.header.form == ir::Form::Host;
  return rewriter.run([&](Value old, const ir::Inst& inst) {
    const Value x = inst.args[0];
    switch (inst.op) {
      case Op::LaneId:
        if (is_spread || function.header.stage != ir::HostStage::Compute) return lanes.lane();
        return b.bit_and(b.op(Op::LocalIndex), function.header.wave_size - 1);
      case Op::WaveId: return lanes.subgroup();
      case Op::Any: return b.ne(lanes.ballot(x), 0);
      case Op::Ballot: return inst.imm == 0 ? lanes.ballot(x) : b.constant(0);
      case Op::Shuffle: return lanes.shuffle(x, inst.args[1]);
      case Op::QuadRead: return lanes.quad_read(x, b.constant(inst.imm));
      case Op::QuadSwap: return lanes.quad_swap(x, inst.imm);
      case Op::GroupAny: return lanes.any_in_workgroup(x);
      case Op::FSub: {
        const Value derivative = as_derivative(rewriter, old, stretches);
        return derivative ? derivative : b.make(inst);
      }
      default: return b.make(inst);
    }
  });
}

}  // namespace relane::usc
