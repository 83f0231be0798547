#include "spirv/memory.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

#include "ir/known_bits/possible_bits.hpp"
#include "ir/memory.hpp"
#include "spirv/core_ops.hpp"

namespace relane::spirv {
namespace {

using ir::Op;
using ir::Space;

spv::Op atomic_opcode(ir::AtomicOp op) {
  switch (op) {
    case ir::AtomicOp::Swap: return spv::OpAtomicExchange;
    case ir::AtomicOp::CompareSwap: return spv::OpAtomicCompareExchange;
    case ir::AtomicOp::Add: return spv::OpAtomicIAdd;
    case ir::AtomicOp::Sub: return spv::OpAtomicISub;
    case ir::AtomicOp::MinS: return spv::OpAtomicSMin;
    case ir::AtomicOp::MinU: return spv::OpAtomicUMin;
    case ir::AtomicOp::MaxS: return spv::OpAtomicSMax;
    case ir::AtomicOp::MaxU: return spv::OpAtomicUMax;
    case ir::AtomicOp::And: return spv::OpAtomicAnd;
    case ir::AtomicOp::Or: return spv::OpAtomicOr;
    case ir::AtomicOp::Xor: return spv::OpAtomicXor;
    default: return spv::OpNop;
  }
}

class AccessEmitter {
 public:
  AccessEmitter(Emitter& emitter, MemoryVariables& variables, ir::Value value)
      : e_(emitter),
        writer_(emitter.writer),
        variables_(variables),
        value_(value),
        inst_(emitter.function[value]),
        access_(ir::Access::unpack(inst_.imm)),
        element_(element_of(emitter.function, inst_)),
        storage_(MemoryVariables::storage_class(access_.space)),
        type_(variables.element_type(element_)) {}

  void emit() {
    const bool physical = ir::has_pointers(access_.space);
    const Id pointer = physical ? physical_pointer() : element_pointer();
    const bool is_private = access_.space == Space::Shared || access_.space == Space::Scratch;
    if (inst_.op != Op::Load && !is_private) e_.require_stores();
    if (inst_.op == Op::Atomic) return atomic(pointer);

    const u32 alignment = std::min(1U << access_.align_log2, 16U);
    const bool is_volatile =
        (e_.function.uses(Op::Fence) || e_.function.uses(Op::WaveBarrier)) &&
        (physical || access_.space == Space::Storage || access_.space == Space::Shared) &&
        e_.rely_on(Feature::InOrderMemory);
    const u32 mask = (physical ? u32{spv::MemoryAccessAlignedMask} : 0) |
                     (is_volatile ? u32{spv::MemoryAccessVolatileMask} : 0);
    const std::array both{mask, alignment};
    const std::span<const u32> operands = std::span(both).first(physical ? 2 : mask != 0);
    const bool narrow = element_ < Element::Dword;
    if (inst_.op == Op::Load) {
      const Id loaded = writer_.op(spv::OpLoad, type_, {pointer}, operands);
      e_.define(value_, narrow ? writer_.op(spv::OpUConvert, e_.uint_type(), {loaded}) : loaded);
    } else {
      const Id data = e_.get(inst_.args[2]);
      const Id stored = narrow ? writer_.op(spv::OpUConvert, type_, {data}) : data;
      writer_.effect(spv::OpStore, {pointer, stored}, operands);
    }
  }

 private:
  Id physical_pointer() {
    e_.require(Feature::DeviceAddress);
    writer_.capability(spv::CapabilityPhysicalStorageBufferAddresses);
    const bool coherent = inst_.op != Op::Atomic && variables_.is_coherent(access_);
    const Id type =
        writer_.pointer(storage_, coherent ? variables_.coherent_block(element_) : type_);
    const bool int64 = e_.host.features.has(Feature::Int64);
    const bool disguises = inst_.op == Op::Load && !e_.rely_on(Feature::GuardedLoads) &&
                           e_.host.features.has(Feature::Subgroups);
    Id address = disguises ? seemingly_varying(inst_.args[1])
                           : e_.get(inst_.args[1], int64 ? View::Uint : View::Pair);
    if (disguises && int64) address = writer_.op(spv::OpBitcast, e_.type(ir::kB64), {address});
    const Id pointer = writer_.op(int64 ? spv::OpConvertUToPtr : spv::OpBitcast, type, {address});
    return coherent ? chain({pointer, e_.uint_constant(0)}) : pointer;
  }

  /// The same pair of words, in a way that the driver takes to differ between invocations: it
  /// cannot know that no address has its top bit set.
  Id seemingly_varying(ir::Value address) {
    const Id word = e_.uint_type();
    const Id pair = e_.get(address, View::Pair);
    const Id high = writer_.op(spv::OpCompositeExtract, word, {pair, 1});
    const Id top_bit = writer_.binary(spv::OpShiftRightLogical, word, high, e_.uint_constant(31));
    const Id zero = writer_.binary(spv::OpBitwiseAnd, word, top_bit, subgroup_lane(e_));
    const Id same = writer_.binary(spv::OpBitwiseOr, word, high, zero);
    return writer_.op(spv::OpCompositeInsert, e_.uint_type(2), {same, pair, 1});
  }

  Id element_pointer() {
    if (access_.space == Space::Uniform) {
      const Id variable = variables_.variable(access_, Element::Dword4);
      if (element_ == Element::Dword4)
        return chain({variable, e_.uint_constant(0), vector_index()});
      return chain({variable, e_.uint_constant(0), vector_index(), dword_in_vector()});
    }
    const Id variable = variables_.variable(access_, element_);
    const bool indexed = access_.space == Space::Shared && access_.buffer == ir::kIndexedMark;
    const Id position = index(indexed ? 0 : std::countr_zero(element_size(element_)));
    if (access_.space == Space::Shared || access_.space == Space::Scratch) {
      return chain({variable, position});
    }
    return chain({variable, e_.uint_constant(0), position});
  }

  Id chain(Words operands) {
    return writer_.op(spv::OpAccessChain, variables_.element_pointer(access_.space, element_),
                      operands);
  }

  Id index(u32 shift) {
    const ir::Value address = inst_.args[1];
    if (const auto offset = e_.function.constant(address))
      return e_.uint_constant(*offset >> shift);
    if (shift == 0) return e_.get(address);
    const Id type = e_.uint_type();
    const Id bytes = e_.get(address);
    return writer_.binary(spv::OpShiftRightLogical, type, bytes, e_.uint_constant(shift));
  }

  /// The array's last vector lies past any buffer that is indexed, so the host gives zeroes for it.
  Id vector_index() {
    const ir::Function& function = e_.function;
    const u32 last = (e_.host.max_uniform_buffer_bytes & ~15U) - 16;
    ir::Value address = inst_.args[1];
    if (ir::possible_bits(function, address) <= last || function.constant(address)) return index(4);
    // A sum that is kept from wrapping can have its constant added after the clamp, where a GPU
    // adds it for nothing.
    u32 added = 0;
    const ir::Inst& sum = function[address];
    if (sum.op == Op::Add && function[sum.args[0]].op == Op::MinU) {
      const u32 offset = function.constant(sum.args[1]).value_or(~0U);
      const u32 cap = function.constant(function[sum.args[0]].args[1]).value_or(0);
      if (offset % 16 == 0 && offset <= last && cap >= last && cap <= ~offset) {
        added = offset;
        address = function[sum.args[0]].args[0];
      }
    }
    const Id type = e_.uint_type();
    const Id bytes =
        writer_.glsl(GLSLstd450UMin, type, {e_.get(address), e_.uint_constant(last - added)});
    const Id vector = writer_.binary(spv::OpShiftRightLogical, type, bytes, e_.uint_constant(4));
    return added == 0 ? vector
                      : writer_.binary(spv::OpIAdd, type, vector, e_.uint_constant(added / 16));
  }

  Id dword_in_vector() {
    if (const auto offset = e_.function.constant(inst_.args[1]))
      return e_.uint_constant(*offset / 4 % 4);
    return writer_.op(spv::OpBitwiseAnd, e_.uint_type(), {index(2), e_.uint_constant(3)});
  }

  void atomic(Id pointer) {
    const spv::Op opcode = atomic_opcode(access_.atomic);
    if (opcode == spv::OpNop) return e_.refuse("an atomic was not expanded", ErrorKind::Internal);
    const Id scope =
        e_.uint_constant(access_.space == Space::Shared ? spv::ScopeWorkgroup : spv::ScopeDevice);
    const Id relaxed = e_.uint_constant(spv::MemorySemanticsMaskNone);
    const Id data = e_.get(inst_.args[2]);
    e_.define(value_,
              opcode == spv::OpAtomicCompareExchange
                  ? writer_.op(opcode, type_,
                               {pointer, scope, relaxed, relaxed, data, e_.get(inst_.args[3])})
                  : writer_.op(opcode, type_, {pointer, scope, relaxed, data}));
  }

  Emitter& e_;
  Writer& writer_;
  MemoryVariables& variables_;
  ir::Value value_;
  const ir::Inst& inst_;
  ir::Access access_;
  Element element_;
  spv::StorageClass storage_;
  Id type_;
};

}  // namespace

void emit_memory(Emitter& e, MemoryVariables& variables, ir::Value value) {
  const ir::Inst& inst = e.function[value];
  switch (inst.op) {
    case Op::Load:
    case Op::Store:
    case Op::Atomic: return AccessEmitter(e, variables, value).emit();
    case Op::Aligned: {
      const View view = e.own_view(inst.args[0]).value_or(View::Uint);
      return e.define(value, e.get(inst.args[0], view), view);
    }
    case Op::BufferSize: {
      const ir::Access access{.space = Space::Storage, .buffer = static_cast<u16>(inst.imm)};
      const Id variable = variables.variable(access, Element::Dword);
      return e.define(value, e.writer.op(spv::OpArrayLength, e.uint_type(), {variable, 0}));
    }
    default: return e.refuse("a buffer access was not specialised", ErrorKind::Internal);
  }
}

}  // namespace relane::spirv
