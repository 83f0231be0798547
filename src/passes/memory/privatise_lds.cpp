#include "passes/memory/privatise_lds.hpp"

#include <bit>
#include <utility>

#include "analysis/lds_layout.hpp"
#include "ir/rewriter.hpp"
#include "passes/memory/checked_access.hpp"

namespace relane::passes {
namespace {

using analysis::LdsAccess;
using ir::Op;
using ir::Value;

bool is_lds_access(const ir::Inst& inst) {
  return has(inst.op, ir::kAccess) && ir::Access::unpack(inst.imm).space == ir::Space::Shared;
}

u32 most_launched(const ir::Header& header) {
  switch (header.grouping) {
    case ir::Grouping::Lane: return 1;
    case ir::Grouping::Quad: return 4;
    default: return header.wave_size;
  }
}

class LdsPrivatiser {
 public:
  LdsPrivatiser(const ir::Function& wave, const analysis::LdsLayout& layout, u32 size)
      : layout_(layout),
        size_(size),
        launched_(most_launched(wave.header)),
        rewriter_(wave),
        b_(rewriter_.builder()) {}

  ir::Function run() {
    b_.header().shared_bytes = 0;
    b_.header().private_lds_bytes = layout_.bytes;
    return rewriter_.run_past_arithmetic([&](Value old, ir::Inst inst) {
      if (!is_lds_access(inst)) return rewriter_.keep(old, inst);
      const LdsAccess& access = *std::ranges::lower_bound(
          layout_.accesses, old.id, {}, [](const LdsAccess& each) { return each.value.id; });
      auto memory = ir::Access::unpack(inst.imm);
      memory.space = ir::Space::Scratch;
      memory.coherent = false;
      memory.buffer = ir::kPrivateLdsMark;
      inst.imm = memory.pack();
      // Said outright, this spares the lanes that were never launched a copy each.
      const bool only_launched = access.lanes < b_.header().wave_size;
      if (only_launched) inst.args[0] = b_.bit_and(inst.args[0], b_.op(Op::Launched));
      if (layout_.lanes_keep_apart) return make(access, inst, own_address(access));
      if (only_launched && (launched_ == 1 || inst.op == Op::Load))
        return make(access, inst, inst.args[1]);
      return make_for_each_lane(access, inst);
    });
  }

 private:
  Value make(const LdsAccess& access, ir::Inst inst, Value address_in_copy) {
    const Value guest_address = std::exchange(inst.args[1], address_in_copy);
    return access.end <= size_ ? b_.make(inst) : make_checked(b_, inst, guest_address, size_);
  }

  Value own_address(const LdsAccess& access) {
    const u32 in_column = layout_.row_bytes != 0 ? access.constant % access.stride : 0;
    Value sum = b_.constant(access.constant - in_column);
    for (const auto& [value, factor] : access.terms)
      sum = b_.add(sum, b_.mul(rewriter_.mapped(value), factor));
    if (layout_.row_bytes == 0) return sum;
    return b_.add(b_.shr(sum, std::countr_zero(layout_.row_bytes / access.stride)), in_column);
  }

  /// A move within a quad keeps the per-lane lowering open.
  Value from_lane(Value value, u32 lane, bool within_quad) {
    const ir::Type type = b_.type_of(value);
    const auto moved = [&](Value part) { return from_lane(part, lane, within_quad); };
    if (ir::is_constant(b_[value].op)) return value;
    if (type.count > 1) {
      std::array<Value, ir::kMaxComponents> parts;
      for (u32 index = 0; index < type.count; ++index)
        parts[index] = moved(b_.component(value, index));
      return b_.compose(std::span(parts).first(type.count));
    }
    if (type == ir::kB64) {
      const Value low = moved(b_.low(value));
      return b_.pack(low, moved(b_.high(value)));
    }
    if (within_quad) return b_.op_imm(Op::QuadRead, lane, value);
    if (type == ir::kBool)
      return b_.ne(b_.field(b_.op_imm(Op::Ballot, lane / 32, value), lane % 32, 1), 0);
    return b_.op(Op::ReadLane, value, b_.constant(lane));
  }

  /// Each launched lane makes every lane's access to its own copy, so the copies stay equal.
  Value make_for_each_lane(const LdsAccess& access, const ir::Inst& inst) {
    const bool within_quad = access.lanes <= 4;
    Value result;
    for (u32 lane = 0; lane < access.lanes; ++lane) {
      ir::Inst theirs = inst;
      for (Value& arg : theirs.args) {
        if (arg) arg = from_lane(arg, lane, within_quad);
      }
      theirs.args[0] = b_.bit_and(theirs.args[0], b_.op(Op::Launched));
      Value found = make(access, theirs, theirs.args[1]);
      if (inst.op == Op::Store) continue;
      if (!within_quad) found = from_lane(found, 0, false);
      result =
          result ? ir::select_components(b_, b_.eq(b_.op(Op::LaneId), lane), found, result) : found;
    }
    return result;
  }

  const analysis::LdsLayout& layout_;
  u32 size_;
  u32 launched_;
  ir::Rewriter rewriter_;
  ir::Builder& b_;
};

}  // namespace

bool has_lds_to_itself(const isa::Launch& launch) {
  const auto& tessellation = launch.graphics.tessellation;
  switch (launch.stage) {
    case isa::HardwareStage::Ps: return true;
    case isa::HardwareStage::Es:
    case isa::HardwareStage::Vs: return !tessellation || tessellation->off_chip;
    case isa::HardwareStage::Gs: return !isa::traits_of(launch.arch).merges_stages;
    default: return false;
  }
}

bool uses_lds(const ir::Function& function) {
  return std::ranges::any_of(function.events,
                             [&](Value event) { return is_lds_access(function[event]); });
}

Result<ir::Function> privatise_lds(const ir::Function& wave, const isa::Launch& launch) {
  const u32 size = launch.lds_bytes != 0 ? launch.lds_bytes : isa::kMaxLdsBytes;
  const analysis::LdsLayout layout =
      analysis::find_lds_layout(wave, size, most_launched(wave.header));
  const bool is_pixel = launch.stage == isa::HardwareStage::Ps;
  for (const LdsAccess& access : layout.accesses) {
    // No register allocates a vertex shader's LDS, so there the addresses may speak for it.
    if (launch.lds_bytes != 0 || (!is_pixel && access.end <= size)) continue;
    return tl::unexpected(Error{
        ErrorKind::InvalidInput,
        is_pixel ? "the shader has no LDS; SPI_SHADER_PGM_RSRC2_PS.EXTRA_LDS_SIZE or "
                   "lds_bytes allocates it"
                 : "this address has no known limit, so lds_bytes must say how much LDS there is",
        wave.offsets[access.value.id]});
  }
  return LdsPrivatiser(wave, layout, size).run();
}

}  // namespace relane::passes
