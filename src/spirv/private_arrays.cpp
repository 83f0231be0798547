#include "spirv/private_arrays.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace relane::spirv {
namespace {

constexpr u32 kClearedEachTrip = 4;

/// The first 1201 bits of 2 / pi, and a dword of zeroes.
constexpr std::array<u32, 39> kTwoOverPi{
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b0000, 0};

}  // namespace

Id PrivateArrays::array_type(u32 dwords) {
  const Id length = e_.uint_constant(dwords);
  return e_.writer.type(spv::OpTypeArray, {e_.uint_type(), length});
}

void PrivateArrays::declare() {
  using Kind = ir::PrivateArray::Kind;
  std::array<u32, ir::PrivateArray::kKinds> lengths{};
  for (const ir::Value event : e_.function.events) {
    const ir::Inst& inst = e_.function[event];
    if (ir::group_of(inst.op) != ir::Group::Private || live_[event] == 0) continue;
    const auto array = ir::PrivateArray::unpack(inst.imm);
    u32& length = lengths[static_cast<u32>(array.kind)];
    length = std::max(length, align_up(u32{array.dwords}, kClearedEachTrip));
  }
  for (u32 kind = 0; kind < lengths.size(); ++kind) {
    if (lengths[kind] == 0) continue;
    variables_[kind] = e_.writer.variable(spv::StorageClassPrivate, array_type(lengths[kind]));
    if (Kind{kind} <= Kind::Vgprs) clear(variables_[kind], lengths[kind]);
  }
}

/// Drivers turn an initialiser into a store for each dword, which takes some of them minutes to
/// compile. This loop comes before any other, so no host has cause to cut it short.
void PrivateArrays::clear(Id array, u32 dwords) {
  Writer& writer = e_.writer;
  const Id word = e_.uint_type();
  const Id zero = e_.uint_constant(0);
  const Id entry = e_.current_label();
  const Id head = writer.new_id();
  const Id body = writer.new_id();
  const Id merge = writer.new_id();
  writer.effect(spv::OpBranch, {head});
  e_.label(head);
  Id index = writer.op(spv::OpPhi, word, {zero, entry, 0, body});
  const size_t next_operand = writer.code().size() - 2;
  writer.effect(spv::OpLoopMerge, {merge, body, spv::LoopControlDontUnrollMask});
  writer.effect(spv::OpBranch, {body});
  e_.label(body);
  for (u32 i = 0; i < kClearedEachTrip; ++i) {
    writer.effect(spv::OpStore, {element(array, index), zero});
    index = writer.binary(spv::OpIAdd, word, index, e_.uint_constant(1));
  }
  writer.code()[next_operand] = index;
  const Id repeats =
      writer.binary(spv::OpULessThan, e_.bool_type(), index, e_.uint_constant(dwords));
  writer.effect(spv::OpBranchConditional, {repeats, head, merge});
  e_.label(merge);
}

Id PrivateArrays::two_over_pi() {
  if (two_over_pi_ != 0) return two_over_pi_;
  std::array<Id, kTwoOverPi.size()> parts{};
  std::ranges::transform(kTwoOverPi, parts.begin(),
                         [&](u32 bits) { return e_.uint_constant(bits); });
  const Id type = array_type(kTwoOverPi.size());
  const Id table = e_.writer.composite_constant(type, parts);
  return two_over_pi_ = e_.writer.variable(spv::StorageClassPrivate, type, table);
}

Id PrivateArrays::element(Id array, Id index) {
  const Id type = e_.writer.pointer(spv::StorageClassPrivate, e_.uint_type());
  return e_.writer.op(spv::OpAccessChain, type, {array, index});
}

void PrivateArrays::emit(ir::Value value) {
  const ir::Inst& inst = e_.function[value];
  Id pointer = 0;
  if (inst.op == ir::Op::TwoOverPi) {
    const Id index =
        e_.writer.glsl(GLSLstd450UMin, e_.uint_type(),
                       {e_.get(inst.args[0]), e_.uint_constant(kTwoOverPi.size() - 1)});
    pointer = element(two_over_pi(), index);
  } else {
    const Id index = e_.get(inst.args[1]);
    pointer = element(variables_[static_cast<u32>(ir::PrivateArray::unpack(inst.imm).kind)], index);
  }
  if (inst.op == ir::Op::ArrayStore) {
    return e_.writer.effect(spv::OpStore, {pointer, e_.get(inst.args[2])});
  }
  e_.define(value, e_.writer.op(spv::OpLoad, e_.uint_type(), {pointer}));
}

}  // namespace relane::spirv
