// Buffers and push constants. A buffer is an address and a size in shared registers, and push
// constants are shared registers themselves.
#include <algorithm>

#include "ir/access.hpp"
#include "usc/selector.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Space;
using ir::Value;

Register descriptor_of(Selector& s, Space space, u32 buffer) {
  const BufferName name{space, buffer};
  const auto index = static_cast<u32>(std::ranges::find(s.buffers, name) - s.buffers.begin());
  if (index == s.buffers.size()) s.buffers.push_back(name);
  return s.place(
      {.file = RegisterFile::Shared, .count = 3, .content = Content::Buffer, .binding = index});
}

/// The two words of an access's address.
std::vector<Register> address_of(Selector& s, const ir::Inst& inst) {
  const auto access = ir::Access::unpack(inst.imm);
  if (ir::has_pointers(access.space)) return s.words(inst.args[1]);
  const Register base = descriptor_of(s, access.space, access.buffer);
  const Register offset = s.word(inst.args[1]);
  if (offset == literal(0)) return {base, base + 1};
  const Register address = s.code.new_range(2);
  s.emit(make_group(Shape::MultiplyWide, {}, {offset, kOne, base, base + 1}, address, address + 1));
  return {address, address + 1};
}

/// A store or an atomic finds its data right after its address.
Register address_and_data(Selector& s, const ir::Inst& inst) {
  std::vector<Register> words = address_of(s, inst);
  for (const Register word : s.words(inst.args[2])) words.push_back(word);
  return s.collate(words);
}

/// Where the lanes that skip a predicated access find zero.
Register result_of(Selector& s, Value value) {
  const u32 count = s.word_count(value);
  const Register result = s.code.new_range(count);
  const ir::Inst& inst = s.function[value];
  const bool skippable =
      !s.function.is_constant(inst.args[0], 1) || (inst.op == Op::Atomic && s.alive);
  for (u32 i = 0; skippable && i < count; ++i) s.copy(result + i, kZero);
  s.define(value, result, count);
  return result;
}

template <typename Body>
void write_memory(Selector& s, Value predicate, const Body& body) {
  s.only_if({s.alive.value_or(literal(1))}, [&] { s.only_if(s.truth_of(predicate), body); });
}

void load_push_constants(Selector& s, Value value, u32 size) {
  const ir::Inst& inst = s.function[value];
  const u32 count = s.word_count(value);
  const Register base = s.place({RegisterFile::Shared, 0, size, Content::PushConstants});
  const std::optional<u32> offset = s.function.constant(inst.args[1]);
  if (offset && *offset / 4 + count > size) {
    return s.fail(ErrorKind::InvalidInput, "a load is past the end of the push constants");
  }
  if (offset && s.function.is_constant(inst.args[0], 1)) {
    return s.define(value, base + *offset / 4, count);
  }
  const Register result = result_of(s, value);
  s.only_if(s.truth_of(inst.args[0]), [&] {
    s.copy(kIndex0, s.compute(Shape::Shift, {{}, {{Field::Shift, Shift::Right}}},
                              {.s1 = s.word(inst.args[1]), .s4 = kTwo}));
    for (u32 i = 0; i < count; ++i)
      s.copy(result + i, indexed(IndexedBank::Shared, base.index + i));
  });
}

void load(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  const Register result = result_of(s, value);
  const Operation operation(Opcode::Load, {{Field::Count, s.word_count(value) % kMaxBurst},
                                           {Field::Cache, ir::Access::unpack(inst.imm).coherent}});
  s.only_if(s.truth_of(inst.args[0]), [&] {
    s.emit(make_group(Shape::BackEnd, operation,
                      {.s0 = s.collate(address_of(s, inst)), .s3 = result}));
  });
}

void store(Selector& s, const ir::Inst& inst) {
  const Operation operation(Opcode::Store, {{Field::Count, s.word_count(inst.args[2]) % kMaxBurst},
                                            {Field::AddressSource, 3},
                                            {Field::DataSize, DataSize::Word}});
  write_memory(s, inst.args[0], [&] {
    const Register address = address_and_data(s, inst);
    s.emit(make_group(Shape::BackEnd, operation, {.s0 = address + 2, .s3 = address}));
  });
}

std::optional<AtomicOp> atomic_for(ir::AtomicOp kind) {
  switch (kind) {
    case ir::AtomicOp::Swap: return AtomicOp::Exchange;
    case ir::AtomicOp::Add: return AtomicOp::Add;
    case ir::AtomicOp::Sub: return AtomicOp::Subtract;
    case ir::AtomicOp::MinS: return AtomicOp::SMin;
    case ir::AtomicOp::MinU: return AtomicOp::UMin;
    case ir::AtomicOp::MaxS: return AtomicOp::SMax;
    case ir::AtomicOp::MaxU: return AtomicOp::UMax;
    case ir::AtomicOp::And: return AtomicOp::And;
    case ir::AtomicOp::Or: return AtomicOp::Or;
    case ir::AtomicOp::Xor: return AtomicOp::Xor;
    default: return std::nullopt;
  }
}

void atomic(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  const std::optional<AtomicOp> kind = atomic_for(ir::Access::unpack(inst.imm).atomic);
  if (inst.type != ir::kB32) return s.refuse("64-bit atomics");
  if (!kind) return s.refuse("atomics that need a compare-and-swap");
  const Register result = result_of(s, value);
  write_memory(s, inst.args[0], [&] {
    s.emit(make_group(Shape::BackEnd,
                      {Opcode::Atomic, {{Field::AtomicOp, *kind}, {Field::DataSource, 3}}},
                      {.s0 = address_and_data(s, inst), .s3 = result}));
  });
}

}  // namespace

bool select_memory(Selector& s, Value value, u32 push_constant_words) {
  const ir::Inst& inst = s.function[value];
  if (inst.op == Op::BufferSize) {
    const Register bytes = descriptor_of(s, Space::Storage, inst.imm) + 2;
    s.define(value, s.compute(Shape::Extract, {{}, {{Field::Shift, Shift::Right}}},
                              {.s0 = literal(30), .s1 = kTwo, .s2 = bytes, .s4 = kTwo}));
    return true;
  }
  if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::Atomic) return false;
  const Space space = ir::Access::unpack(inst.imm).space;
  if (space > Space::Constant) {
    s.refuse(space == Space::Scratch ? "scratch memory" : "shared memory");
  } else if (space == Space::PushConstant) {
    load_push_constants(s, value, push_constant_words);
  } else if (inst.op == Op::Load) {
    load(s, value);
  } else if (inst.op == Op::Store) {
    store(s, inst);
  } else {
    atomic(s, value);
  }
  return true;
}

}  // namespace relane::usc
