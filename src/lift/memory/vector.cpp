// MUBUF, MTBUF, FLAT, GLOBAL and SCRATCH.
#include <algorithm>
#include <bit>

#include "ir/memory.hpp"
#include "isa/descriptors/buffer.hpp"
#include "isa/traits.hpp"
#include "lift/memory/memory.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

class VectorMemoryLifter {
 public:
  VectorMemoryLifter(Context& context, const isa::Instruction& instruction)
      : context_(context),
        b_(context.b),
        instruction_(instruction),
        info_(instruction.info()),
        atomic_(info_.family == isa::Family::Atomic),
        bytes_log2_(info_.bytes == 0 ? 2 : std::countr_zero(std::min<u32>(info_.bytes, 4))) {}

  void lift() {
    if (info_.family != isa::Family::Load) data_ = read_memory_data(context_, instruction_);
    const Value result = info_.space == isa::Space::Buffer ? access_buffer() : access_flat();
    if (instruction_.lds) {
      deliver_to_lds(extend(result));
    } else if (instruction_.dst.present()) {
      deliver(extend(result));
    }
  }

 private:
  Value read(const isa::Operand& operand, u32 dword = 0) {
    return operand.present() ? context_.read(instruction_, operand, dword) : b_.constant(0);
  }

  /// On an atomic, glc asks for the old value instead.
  bool is_coherent() const { return instruction_.glc && !atomic_; }

  ir::Type result_type() const {
    if (data_) return atomic_ ? b_.type_of(data_).element() : ir::kVoid;
    return ir::vector_of(ir::kB32,
                         info_.has(isa::kFormat) ? info_.components : info_.bytes >> bytes_log2_);
  }

  Value access_buffer() {
    const isa::Operand& address = instruction_.address();
    const auto immediate = static_cast<u32>(instruction_.immediate);
    Value index = instruction_.idxen || instruction_.addr64 ? read(address) : b_.constant(0);
    Value offset = b_.constant(immediate);
    if (instruction_.addr64) {
      const Value sum = ir::advance(b_, b_.pack(index, read(address, 1)), immediate);
      index = b_.low(sum);
      offset = b_.high(sum);
    } else if (instruction_.offen) {
      offset = b_.add(read(address, instruction_.idxen ? 1 : 0), offset);
    }
    const Value place = b_.compose(std::array{index, offset, read(instruction_.scalar_offset())});
    const Value descriptor = read_buffer_descriptor(context_, instruction_);
    ir::BufferAccess access{.coherent = is_coherent(),
                            .atomic = ir::atomic_of(info_.atomic),
                            .indexed = instruction_.idxen,
                            .addr64 = instruction_.addr64,
                            .formatted = info_.has(isa::kFormat),
                            .typed = info_.has(isa::kTyped),
                            .d16 = info_.has(isa::kD16),
                            .format = instruction_.format};
    access.bytes_log2 = info_.bytes == 8 && atomic_ ? 3 : bytes_log2_;
    return b_.make({.op = atomic_ ? Op::BufferAtomic
                          : data_ ? Op::BufferStore
                                  : Op::BufferLoad,
                    .type = result_type(),
                    .imm = access.pack(),
                    .args = {context_.exec(), descriptor, place, data_}});
  }

  Value access_flat() {
    const isa::Operand& address = instruction_.address();
    const isa::Operand& base = instruction_.resource();
    if (info_.space == isa::Space::Scratch) {
      const Value offset = read(base.present() ? base : address);
      return access(ir::Space::Scratch, context_.exec(),
                    ir::advance(b_, offset, instruction_.immediate));
    }
    Value pointer;
    if (info_.has(isa::kAddTid)) {
      pointer = ir::zero_extend(b_, b_.shl(b_.op(Op::LaneId), 2));
    } else {
      pointer = base.present() ? ir::zero_extend(b_, read(address))
                               : context_.read64(instruction_, address);
    }
    if (base.present()) pointer = b_.add(context_.read64(instruction_, base), pointer);
    pointer = ir::advance(b_, pointer, instruction_.immediate);
    if (info_.space == isa::Space::Flat) return access_any_aperture(pointer);
    return access(ir::Space::Global, context_.exec(), pointer);
  }

  Value access_any_aperture(Value pointer) {
    const auto is_in = [&](u32 aperture, u32 bytes) {
      return bytes == 0 ? ir::Builder::kFalse : b_.eq(b_.high(pointer), aperture);
    };
    const isa::Apertures apertures = isa::traits_of(context_.shader.arch).apertures;
    const Value shared = is_in(apertures.shared, b_.header().shared_bytes);
    const Value scratch = is_in(apertures.scratch, b_.header().scratch_bytes);
    const Value global = b_.bit_not(b_.bit_or(shared, scratch));
    Value result = access(ir::Space::Global, b_.bit_and(context_.exec(), global), pointer);
    for (const auto& [space, inside] :
         {std::pair(ir::Space::Shared, shared), std::pair(ir::Space::Scratch, scratch)}) {
      if (inside == ir::Builder::kFalse) continue;
      const Value found = access(space, b_.bit_and(context_.exec(), inside), b_.low(pointer));
      if (found) result = ir::select_components(b_, inside, found, result);
    }
    return result;
  }

  Value access(ir::Space space, Value predicate, Value address) {
    ir::Access access{
        .space = space, .coherent = is_coherent(), .atomic = ir::atomic_of(info_.atomic)};
    access.bytes_log2 = bytes_log2_;
    if (isa::traits_of(context_.shader.arch).aligns_flat_accesses) access.align_log2 = bytes_log2_;
    if (!data_) return ir::load(b_, access, result_type(), predicate, address);
    if (!atomic_) {
      ir::store(b_, access, predicate, address, data_);
      return {};
    }
    const Value first = b_.component(data_, 0);
    return ir::atomic(b_, access, predicate, address, first,
                      b_.type_of(data_).count > 1 ? b_.component(data_, 1) : Value{});
  }

  Value extend(Value loaded) {
    return info_.has(isa::kSigned) ? b_.signed_field(loaded, 0, 8 * info_.bytes) : loaded;
  }

  void deliver(Value result) {
    const isa::Operand& dst = instruction_.dst;
    const ir::Type type = b_.type_of(result);
    if (type == ir::kB64) return context_.write64(dst, result);
    if (info_.has(isa::kD16)) {
      deliver_halves(result);
    } else {
      for (u32 i = 0; i < type.count; ++i) context_.write(dst, b_.component(result, i), i);
    }
    // Every page is resident.
    if (instruction_.tfe) context_.write(dst, b_.constant(0), dst.size - 1);
  }

  /// A half that is not loaded keeps its value.
  void deliver_halves(Value halves) {
    const isa::Operand& dst = instruction_.dst;
    const u32 count = b_.type_of(halves).count;
    for (u32 i = 0; i < count; i += 2) {
      const bool pair = i + 1 < count;
      const Value base = pair ? b_.component(halves, i) : read(dst, i / 2);
      const Value half = b_.component(halves, pair ? i + 1 : i);
      const Value first = b_.constant(pair || info_.has(isa::kHigh) ? 16 : 0);
      context_.write(dst, b_.op(Op::Insert, base, half, first, b_.constant(16)), i / 2);
    }
  }

  void deliver_to_lds(Value dword) {
    const Value start = b_.bit_and(context_.scalar(isa::kM0), 0xffff);
    const Value address = b_.add(start, b_.shl(b_.op(Op::LaneId), 2));
    ir::store(b_, ir::Access{.space = ir::Space::Shared}, context_.exec(),
              ir::advance(b_, address, instruction_.immediate), dword);
  }

  Context& context_;
  ir::Builder& b_;
  const isa::Instruction& instruction_;
  const isa::OpcodeInfo& info_;
  bool atomic_;
  u32 bytes_log2_;
  Value data_;
};

}  // namespace

void lift_memory(Context& context, const isa::Instruction& instruction) {
  if (instruction.encoding == isa::Encoding::Smem) return lift_scalar_memory(context, instruction);
  VectorMemoryLifter(context, instruction).lift();
}

}  // namespace relane::lift
