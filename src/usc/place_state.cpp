#include <algorithm>

#include "ir/known_bits/alignment.hpp"
#include "ir/memory.hpp"
#include "ir/private_array.hpp"
#include "ir/rewriter.hpp"
#include "usc/descriptors.hpp"
#include "usc/ir_forms.hpp"
#include "usc/passes.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::PrivateArray;
using ir::Space;
using ir::Value;

class StatePlacer {
 public:
  StatePlacer(const ir::Function& function, RegisterMap& registers, u32 push_constant_bytes,
              const BufferNamer& name_buffer)
      : source_(function),
        registers_(registers),
        push_constant_words_(divide_up(push_constant_bytes, 4U)),
        name_buffer_(name_buffer),
        alignments_(ir::find_alignments(function)),
        rewriter_(function),
        b_(rewriter_.builder()) {}

  ir::Function run() {
    // Before shared memory, so that no index register is needed to reach them.
    if (source_.uses(Op::GroupId)) {
      registers_.place({RegisterFile::Coefficient, 0, 3, Content::WorkgroupId});
    }
    if (source_.uses(Op::GroupCount)) {
      registers_.place({RegisterFile::Coefficient, 0, 3, Content::WorkgroupCount});
    }
    place_arrays();
    return rewriter_.run([&](Value old, const ir::Inst& inst) { return rewrite(old, inst); });
  }

 private:
  static constexpr ir::Access kScratchWord{.space = Space::Scratch, .align_log2 = 2};

  Value rewrite(Value old, const ir::Inst& inst) {
    if (has(inst.op, ir::kAccess)) {
      return access(inst, alignments_[source_[old].args[1]].trailing_zeroes() >= 2);
    }
    switch (inst.op) {
      case Op::BufferSize:
        return b_.shr(state_word(b_, buffer_state(Space::Storage, inst.imm) + 2), 2);
      case Op::ArrayLoad:
      case Op::ArrayStore: return array_access(inst);
      case Op::FrontFacing: return front_facing();
      case Op::System: return system(inst);
      default: return b_.make(inst);
    }
  }

  u32 buffer_state(Space space, u32 buffer) {
    return registers_.place(name_buffer_(space, buffer));
  }

  Value access(ir::Inst inst, bool is_aligned) {
    auto access = ir::Access::unpack(inst.imm);
    Value& address = inst.args[1];
    if (ir::has_pointers(access.space)) return b_.make(inst);
    if (access.space == Space::PushConstant) return push_constants(inst);
    if (access.space == Space::Shared) {
      if (access.buffer == kCoefficientMark) return b_.make(inst);
      if (access.buffer != ir::kIndexedMark) address = words_in(address, is_aligned);
      const u32 words = divide_up(source_.header.shared_bytes, 4U);
      address = b_.add(
          address, registers_.place({RegisterFile::Coefficient, 0, words, Content::SharedMemory}));
      access.buffer = kCoefficientMark;
    } else {
      if (!is_aligned) address = b_.bit_and(address, ~3U);
      const bool is_scratch = access.space == Space::Scratch;
      const u32 state = is_scratch ? registers_.place_shared(Content::Scratch, kBufferWords)
                                   : buffer_state(access.space, access.buffer);
      if (is_scratch) {
        address = b_.add(b_.mul(state_word(b_, state + 2), special_register(b_, kLocalInstance)),
                         address);
      }
      access.buffer = static_cast<u16>(state);
    }
    inst.imm = access.pack();
    return b_.make(inst);
  }

  /// A constant part stays apart, since an operand has room for an offset.
  Value words_in(Value bytes, bool is_aligned) {
    const ir::Inst sum = b_[bytes];
    const std::optional<u32> constant = b_.function().constant(sum.args[1]);
    if (sum.op != Op::Add || !constant || *constant % 4 != 0 || !is_aligned) {
      return b_.shr(bytes, 2);
    }
    // Signed, since either part may be below zero.
    return b_.add(b_.sar(sum.args[0], 2), static_cast<u32>(static_cast<i32>(*constant) / 4));
  }

  Value push_constants(const ir::Inst& load) {
    const u32 count = load.type.count;
    std::array<Value, ir::kMaxComponents> words;
    words.fill(b_.constant(0));
    if (count <= push_constant_words_) {
      const u32 first = registers_.place_shared(Content::PushConstants, push_constant_words_);
      const Value index =
          b_.op(Op::MinU, b_.shr(load.args[1], 2), b_.constant(push_constant_words_ - count));
      for (u32 i = 0; i < count; ++i) words[i] = state_word(b_, b_.add(index, first + i));
    }
    return b_.compose(std::span(words).first(count));
  }

  /// They follow the shader's own scratch memory.
  void place_arrays() {
    std::array<u32, PrivateArray::kKinds> dwords{};
    for (const Value event : source_.events) {
      const ir::Inst& inst = source_[event];
      if (inst.op != Op::ArrayLoad && inst.op != Op::ArrayStore) continue;
      const auto array = PrivateArray::unpack(inst.imm);
      u32& most = dwords[static_cast<u32>(array.kind)];
      most = std::max<u32>(most, array.dwords);
    }
    u32& bytes = b_.header().scratch_bytes;
    bytes = align_up(bytes, 4U);
    for (u32 kind = 0; kind < dwords.size(); ++kind) {
      array_starts_[kind] = bytes;
      bytes += 4 * dwords[kind];
    }
    const u32 end_of_zeroes = array_starts_[static_cast<u32>(PrivateArray::Kind::Slots)];
    if (end_of_zeroes == array_starts_[0]) return;
    b_.begin_loop();
    const Value at = b_.loop_phi(b_.constant(array_starts_[0]));
    access({Op::Store, 0, {}, kScratchWord.pack(), {ir::Builder::kTrue, at, b_.constant(0)}}, true);
    const Value next = b_.add(at, 4);
    b_.set_next(at, next);
    b_.end_loop(b_.below(next, end_of_zeroes));
  }

  Value array_access(ir::Inst inst) {
    const u32 start = array_starts_[static_cast<u32>(PrivateArray::unpack(inst.imm).kind)];
    inst.op = inst.op == Op::ArrayLoad ? Op::Load : Op::Store;
    inst.imm = kScratchWord.pack();
    inst.args[1] = b_.add(b_.shl(inst.args[1], 2), start);
    return access(inst, true);
  }

  Value front_facing() {
    const Value op = state_word(b_, registers_.place_shared(Content::FrontFaceOp, 1));
    const Value is_front = b_.eq(special_register(b_, kFaceOrientation), 0);
    return b_.bit_or(b_.bit_xor(is_front, b_.eq(op, 1)), b_.eq(op, 2));
  }

  Value system(const ir::Inst& inst) {
    const auto which = static_cast<ir::SystemValue>(inst.imm);
    if (which != ir::SystemValue::PointCoordX && which != ir::SystemValue::PointCoordY) {
      return b_.make(inst);
    }
    const ir::Varying coordinate{.location = kPointCoordLocation,
                                 .component = which == ir::SystemValue::PointCoordY,
                                 .interpolation = ir::Interpolation::Linear};
    return b_.op_imm(Op::LoadInput, coordinate.pack());
  }

  const ir::Function& source_;
  RegisterMap& registers_;
  u32 push_constant_words_;
  const BufferNamer& name_buffer_;
  ir::ValueMap<ir::Alignment> alignments_;
  ir::Rewriter rewriter_;
  ir::Builder& b_;
  std::array<u32, PrivateArray::kKinds> array_starts_{};
};

}  // namespace

ir::Function place_state(const ir::Function& function, RegisterMap& registers,
                         u32 push_constant_bytes, const BufferNamer& name_buffer) {
  return StatePlacer(function, registers, push_constant_bytes, name_buffer).run();
}

}  // namespace relane::usc
