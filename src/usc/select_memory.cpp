// Loads, stores and atomics, on memory behind an address and on the workgroup's coefficients.
#include "ir/access.hpp"
#include "usc/selector.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Space;
using ir::Value;

/// The two words of an access's address.
std::vector<Register> address_of(Selector& s, const ir::Inst& inst) {
  const auto access = ir::Access::unpack(inst.imm);
  if (ir::has_pointers(access.space)) return s.words(inst.args[1]);
  std::vector<Register> base{s.shared_word(access.buffer), s.shared_word(access.buffer + 1)};
  const Register offset = s.word(inst.args[1]);
  if (offset == literal(0)) return base;
  const Register address = s.code.new_range(2);
  s.emit(
      make_group(Shape::MultiplyWide, {}, {offset, kOne, base[0], base[1]}, address, address + 1));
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
  const auto body = [&] {
    s.emit(store_group(address_and_data(s, inst), s.word_count(inst.args[2])));
  };
  // A helper lane goes on using its own memory.
  if (ir::Access::unpack(inst.imm).space == Space::Scratch) {
    s.only_if(s.truth_of(inst.args[0]), body);
  } else {
    s.only_if_alive(inst.args[0], body);
  }
}

AtomicOp atomic_for(ir::AtomicOp kind) {
  switch (kind) {
    case ir::AtomicOp::Add: return AtomicOp::Add;
    case ir::AtomicOp::Sub: return AtomicOp::Subtract;
    case ir::AtomicOp::MinS: return AtomicOp::SMin;
    case ir::AtomicOp::MinU: return AtomicOp::UMin;
    case ir::AtomicOp::MaxS: return AtomicOp::SMax;
    case ir::AtomicOp::MaxU: return AtomicOp::UMax;
    case ir::AtomicOp::And: return AtomicOp::And;
    case ir::AtomicOp::Or: return AtomicOp::Or;
    case ir::AtomicOp::Xor: return AtomicOp::Xor;
    default: return AtomicOp::Exchange;
  }
}

void atomic(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  const AtomicOp kind = atomic_for(ir::Access::unpack(inst.imm).atomic);
  const Register result = result_of(s, value);
  s.only_if_alive(inst.args[0], [&] {
    s.emit(make_group(Shape::BackEnd,
                      {Opcode::Atomic, {{Field::AtomicOp, kind}, {Field::DataSource, 3}}},
                      {.s0 = address_and_data(s, inst), .s3 = result}));
  });
}

Group shared_atomic(Selector& s, const ir::Inst& inst, Register memory, Register old) {
  const Register data = s.word(inst.args[2]);
  const auto add = [&](Register addend) {
    return make_group(Shape::AtomicAdd, {}, {.s0 = memory, .s2 = addend, .s3 = memory}, old,
                      memory);
  };
  const auto extreme = [&](Test test, TestType type) {
    return make_group(Shape::AtomicExtreme, {{}, {{Field::Test, test}, {Field::TestType, type}}},
                      {.s0 = data, .s3 = memory}, memory, old);
  };
  const auto logic = [&](Logic kind) {
    Group group = make_group(Shape::Logic, {{}, {{Field::Logic, kind}}}, {.s2 = memory, .s3 = data},
                             memory, old);
    group.atomic = true;
    return group;
  };
  switch (ir::Access::unpack(inst.imm).atomic) {
    case ir::AtomicOp::Add: return add(data);
    case ir::AtomicOp::Sub:
      return add(s.compute(Shape::Arithmetic, Opcode::IMad32, {data, kAllOnes, kZero}));
    case ir::AtomicOp::MinS: return extreme(Test::Less, TestType::S32);
    case ir::AtomicOp::MinU: return extreme(Test::Less, TestType::U32);
    case ir::AtomicOp::MaxS: return extreme(Test::Greater, TestType::S32);
    case ir::AtomicOp::MaxU: return extreme(Test::Greater, TestType::U32);
    case ir::AtomicOp::And: return logic(Logic::And);
    case ir::AtomicOp::Or: return logic(Logic::Or);
    case ir::AtomicOp::Xor: return logic(Logic::Xor);
    case ir::AtomicOp::CompareSwap:
      return make_group(Shape::AtomicCompare,
                        {{}, {{Field::Test, Test::Equal}, {Field::TestType, TestType::U32}}},
                        {.s0 = s.word(inst.args[3]), .s1 = data, .s3 = memory}, memory, old);
    default: return make_group(Shape::AtomicExchange, {}, {.s0 = data, .s3 = memory}, old, memory);
  }
}

void access_shared(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  const bool stores = inst.op == Op::Store;
  const u32 count = s.word_count(stores ? inst.args[2] : value);
  const Register result = stores ? Register{} : result_of(s, value);
  s.only_if(s.truth_of(inst.args[0]), [&] {
    const Register memory = s.numbered(Bank::Coefficient, inst.args[1], count);
    if (inst.op == Op::Atomic) return s.emit(shared_atomic(s, inst, memory, result));
    for (u32 i = 0; i < count; ++i) {
      if (stores) {
        s.copy(memory + i, s.word(inst.args[2], i));
      } else {
        s.copy(result + i, memory + i);
      }
    }
  });
}

}  // namespace

bool select_memory(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  if (inst.op == Op::Fence) {
    s.emit(make_group(Shape::Control, Opcode::Wait, {}));
  } else if (inst.op == Op::Mutex) {
    s.emit(make_group(Shape::Control,
                      {Opcode::Mutex, {{Field::Mutex, inst.imm / 4}, {Field::Lock, inst.imm % 4}}},
                      {}));
  } else if (!has(inst.op, ir::kAccess)) {
    return false;
  } else if (ir::Access::unpack(inst.imm).space == Space::Shared) {
    access_shared(s, value);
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
