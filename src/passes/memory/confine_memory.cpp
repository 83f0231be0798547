#include "passes/memory/confine_memory.hpp"

#include "ir/known_bits/upper_bounds.hpp"
#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "passes/memory/page_table.hpp"
#include "passes/memory/shared_indices.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Space;
using ir::Value;

class Confinement {
 public:
  Confinement(const ir::Function& function, const Host& host, const Layout& layout)
      : source_(function), layout_(layout), robust_(host.features.has(Feature::RobustBuffers)) {
    const u32 vote_bytes = function.uses(Op::GroupAny) ? 4 : 0;
    spare_bytes_ =
        i64{host.shared_memory_bytes} - align_up(function.header.shared_bytes, 4U) - vote_bytes;
    spills_ = spare_bytes_ < 0;
    for (const Value value : function.events) {
      const ir::Inst& inst = function[value];
      if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::Atomic) continue;
      const auto access = ir::Access::unpack(inst.imm);
      // Shared memory has one type, so it cannot be both dwords and 64-bit atomics.
      spills_ |= access.space == Space::Shared && access.bytes_log2 == 3;
      if (may_stray(value)) suspects_.push_back(value);
    }
  }

  /// Whether any access is not provably in range, or LDS is used enough for the shape of its
  /// indices to matter.
  bool has_work() {
    if (suspects_.empty() && !source_.uses(Op::Span)) return false;
    bounds_ = ir::find_upper_bounds(source_);
    bool strays = source_.uses(Op::Span);
    for (const Value value : suspects_) {
      const bool shared = ir::Access::unpack(source_[value].imm).space == Space::Shared;
      const bool unproved = !is_in_range(value);
      strays |= unproved;
      uses_shared_ |= shared;
      pads_ |= shared && unproved && source_[value].op != Op::Atomic;
    }
    pads_ &=
        !spills_ && source_.header.shared_bytes > 0 && spare_bytes_ >= SharedIndices::kPaddingBytes;
    constexpr size_t kFewAccesses = 32;
    const bool is_busy = source_.uses(Op::Loop) || suspects_.size() > kFewAccesses;
    return strays || (uses_shared_ && (spills_ || is_busy));
  }

  ir::Function run() {
    ir::Rewriter rewriter(source_, ir::all_live(source_));
    b_ = &rewriter.builder();
    if (uses_shared_ && !spills_) indices_.emplace(source_, *bounds_, rewriter);
    if (pads_) indices_->add_padding();
    static constexpr ir::Shown kShown{Op::Load, Op::Store,   Op::Atomic,
                                      Op::Span, Op::Barrier, Op::WaveBarrier};
    return rewriter.run_on(kShown, [&](Value old, const ir::Inst& inst) {
      // Spilled LDS is a buffer, which a barrier then has to order.
      if (spills_ && (inst.op == Op::Barrier || inst.op == Op::WaveBarrier)) return b_->op(inst.op);
      if (inst.op == Op::Span) {
        pages_.emplace(*b_, layout_.page_table, inst.args[0], inst.args[1], inst.imm);
        return Value{};
      }
      const bool access = has(inst.op, ir::kAccess);
      return access && may_stray(old) ? confine(old, inst) : rewriter.keep(old, inst);
    });
  }

 private:
  bool is_read(Value value) {
    if (!is_read_) {
      is_read_.emplace(source_);
      for (const ir::Inst& inst : source_.code) {
        for (const Value operand : inst.args) (*is_read_)[operand] = 1;
      }
    }
    return (*is_read_)[value] != 0;
  }

  bool may_stray(Value value) {
    const ir::Inst& inst = source_[value];
    const auto access = ir::Access::unpack(inst.imm);
    if (ir::has_pointers(access.space)) return layout_.addressing == Addressing::PageTable;
    // Even a robust host may return anything from an atomic that is out of range, and one that
    // becomes a loop reads that too.
    if (access.space == Space::Storage)
      return !robust_ ||
             (inst.op == Op::Atomic && (is_read(value) || access.atomic > ir::AtomicOp::Xor));
    return access.space == Space::Shared || access.space == Space::Scratch ||
           access.space == Space::Gds;
  }

  /// One past the last offset at which a whole component fits, or zero if that is not fixed.
  u32 fixed_limit(ir::Access access) const {
    const ir::Header& header = source_.header;
    const u32 bytes = access.space == Space::Shared    ? header.shared_bytes
                      : access.space == Space::Scratch ? header.scratch_bytes
                      : access.space == Space::Gds     ? ir::kGdsBytes
                                                       : 0;
    return align_up(bytes, 4U) & ~low_mask(access.bytes_log2);
  }

  bool is_in_range(Value old) const {
    return (*bounds_)[source_[old].args[1]] < fixed_limit(ir::Access::unpack(source_[old].imm));
  }

  Value confine(Value old, ir::Inst inst) {
    auto access = ir::Access::unpack(inst.imm);
    Value& address = inst.args[1];
    Value inside = ir::Builder::kTrue;
    if (access.space == Space::Shared && indices_ &&
        (is_in_range(old) || (pads_ && inst.op != Op::Atomic)))
      return index_shared(old, inst);
    if (ir::has_pointers(access.space)) {
      const PagesOfAccess::Place place = translate(inst);
      address = place.device_address;
      inside = place.is_mapped;
    } else if (access.space == Space::Storage) {
      const ir::Type type = inst.op == Op::Store ? b_->type_of(inst.args[2]) : inst.type;
      const u32 words = divide_up(u32{type.count} << access.bytes_log2, 4U);
      const Value size = b_->op_imm(Op::BufferSize, access.buffer);
      inside = b_->below(b_->bit_or(b_->shr(address, 2), words - 1), size);
    } else if (const u32 limit = fixed_limit(access); limit == 0) {
      inside = ir::Builder::kFalse;
    } else if (!is_in_range(old)) {
      inside = b_->below(address, limit);
    }

    if (access.space == Space::Shared && spills_) {
      address = b_->add(address, b_->mul(ir::group_number(*b_), ir::spill_bytes(source_.header)));
      access.space = Space::Storage;
      access.buffer = ir::kLdsSpillBuffer;
      access.coherent = true;
      inst.imm = access.pack();
    }
    inst.args[0] = b_->bit_and(inst.args[0], inside);
    const Value result = b_->make(inst);
    if (inst.op == Op::Store) return result;
    return ir::select_components(*b_, inside, result);
  }

  Value index_shared(Value old, ir::Inst inst) {
    const Value address = source_[old].args[1];
    inst.args[1] = is_in_range(old) ? indices_->exact(address)
                                    : indices_->clamped(address, inst.op == Op::Store);
    // The load is safe in every lane, and cheaper than a branch around it.
    if (inst.op == Op::Load) inst.args[0] = ir::Builder::kTrue;
    auto access = ir::Access::unpack(inst.imm);
    access.buffer = ir::kIndexedMark;
    inst.imm = access.pack();
    return b_->make(inst);
  }

  PagesOfAccess::Place translate(const ir::Inst& inst) {
    if (ir::Access::unpack(inst.imm).buffer != ir::kInSpanMark) {
      pages_.emplace(*b_, layout_.page_table, inst.args[0], inst.args[1], 1);
    }
    return pages_->translate(inst.args[1]);
  }

  const ir::Function& source_;
  const Layout& layout_;
  bool robust_;
  /// What the host's shared memory has left.
  i64 spare_bytes_ = 0;
  bool uses_shared_ = false;
  bool spills_ = false;
  bool pads_ = false;
  SmallVector<Value> suspects_;
  std::optional<ir::ValueMap<u32>> bounds_;
  std::optional<ir::ValueMap<u8>> is_read_;
  std::optional<SharedIndices> indices_;
  /// Those of the latest access through a pointer.
  std::optional<PagesOfAccess> pages_;
  ir::Builder* b_ = nullptr;
};

}  // namespace

ir::Function confine_memory(ir::Function function, const Host& host, const Layout& layout) {
  Confinement confinement(function, host, layout);
  return confinement.has_work() ? confinement.run() : std::move(function);
}

}  // namespace relane::passes
