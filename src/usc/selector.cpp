#include "usc/selector.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace relane::usc {

using ir::Op;
using ir::Value;

Selector::Selector(const ir::Function& source, RegisterMap& registers, const Options& chosen)
    : function(source),
      options(chosen),
      error(registers.error()),
      registers_(registers),
      components_used_(source),
      first_word_(source, ~0U) {
  code.statements.reserve(std::min<size_t>(source.size(), kMaxStatements));
  for (const ir::Inst& inst : source.code) {
    for (const Value arg : inst.args) {
      const auto count = inst.op == Op::Component ? u8(inst.imm + 1) : source[arg].type.count;
      components_used_[arg] = std::max(components_used_[arg], count);
    }
  }
  program.stage = source.header.stage == ir::HostStage::Vertex     ? Stage::Vertex
                  : source.header.stage == ir::HostStage::Fragment ? Stage::Pixel
                                                                   : Stage::Compute;
  program.per_sample = source.header.pixel.per_sample;
  const bool can_tell = source.uses_any({Op::Demote, Op::Store, Op::Atomic, Op::TextureWrite});
  program.early_tests =
      source.header.pixel.early_tests || (source.header.pixel.prefers_early_tests && can_tell);
  if (program.stage == Stage::Compute) program.workgroup_size = source.header.workgroup_size;
}

void Selector::fail(ErrorKind kind, std::string message) {
  if (error) return;
  error = Error{kind, std::move(message)};
  if (current && function.offsets[current.id] != ir::kNoOffset) {
    error->offset = function.offsets[current.id];
  }
}

void Selector::refuse(std::string_view what) {
  fail(ErrorKind::Unsupported, fmt::format("the USC back end does not support {}", what));
}

u32 Selector::word_count(Value value) const {
  const ir::Type type = function[value].type;
  return type.count * (type.scalar == ir::Scalar::B64 ? 2 : 1);
}

Register Selector::word(Value value, u32 index) const {
  const ir::Inst& inst = function[value];
  if (inst.op == Op::Const) return literal(inst.type == ir::kBool ? 0 - inst.imm : inst.imm);
  // Undefined values are zero, which is free, and so no register is read before it is written.
  return first_word_[value] == ~0U ? literal(0) : words_[first_word_[value] + index];
}

std::vector<Register> Selector::words(Value value) const {
  std::vector<Register> all(word_count(value));
  for (u32 i = 0; i < all.size(); ++i) all[i] = word(value, i);
  return all;
}

void Selector::define(Value value, std::span<const Register> words) {
  first_word_[value] = static_cast<u32>(words_.size());
  words_.insert(words_.end(), words.begin(), words.end());
}

void Selector::define(Value value, Register first, u32 count) {
  first_word_[value] = static_cast<u32>(words_.size());
  for (u32 i = 0; i < count; ++i) words_.push_back(first + i);
}

Register Selector::compute(Shape shape, const Operation& operation, const Sources& sources) {
  const Register result = code.new_range();
  emit(shape == Shape::Count ? make_group(shape, operation, sources, std::nullopt, result)
                             : make_group(shape, operation, sources, result));
  return result;
}

Register Selector::variable(Register initial) {
  const Register result = code.new_range();
  copy(result, initial);
  return result;
}

u32 Selector::run_length(std::span<const Register> words) const {
  const Register first = words[0];
  if (first.bank == Bank::Literal || first.bank == Bank::Special) return 1;
  u32 length = 1;
  while (length < words.size() && words[length] == first + length &&
         (first.bank != Bank::Virtual ||
          code.range_of[first.index] == code.range_of[first.index + length])) {
    ++length;
  }
  return length;
}

Register Selector::collate(std::span<const Register> words) {
  return run_length(words) == words.size() ? words[0] : copy_whole(words);
}

Register Selector::copy_whole(std::span<const Register> words) {
  const Register first = code.new_range(static_cast<u32>(words.size()));
  for (u32 i = 0; i < words.size(); ++i) copy(first + i, words[i]);
  return first;
}

void Selector::set_index(Register index, Register number) {
  copy(index, number.bank == Bank::Literal ? variable(number) : number);
}

Register Selector::numbered(Bank bank, Value number, u32 count, Register index) {
  const auto is_near = [&](std::optional<u32> first) {
    return first && *first <= kDirectRegisterCount - count;
  };
  const ir::Inst& sum = function[number];
  if (is_near(function.constant(number))) return {bank, sum.imm};
  const bool has_offset = sum.op == Op::Add && is_near(function.constant(sum.args[1]));
  set_index(index, word(has_offset ? sum.args[0] : number));
  return indexed(bank == Bank::Shared ? IndexedBank::Shared : IndexedBank::Coefficient,
                 has_offset ? function[sum.args[1]].imm : 0, index.bank);
}

Register Selector::shared_word(u32 number) {
  if (number < kDirectRegisterCount) return {Bank::Shared, number};
  set_index(kIndex0, literal(number));
  return variable(indexed(IndexedBank::Shared, 0));
}

Selector::Truth Selector::truth_of(Value condition) const {
  const ir::Inst& inst = function[condition];
  if (inst.op == Op::Not) {
    const Truth inner = truth_of(inst.args[0]);
    return {inner.word, !inner.on_zero};
  }
  if ((inst.op == Op::Eq || inst.op == Op::Ne) && function.is_constant(inst.args[1], 0)) {
    return {word(inst.args[0]), inst.op == Op::Eq};
  }
  return {word(condition)};
}

void Selector::mark(Marker marker, Truth truth) {
  code.statements.push_back(
      {marker, make_group(Shape::TestZero, {}, {.s0 = truth.word}), truth.on_zero});
}

Register Selector::place(const Placement& wanted) {
  constexpr std::array kBanks{Bank::VertexInput, Bank::Coefficient, Bank::Shared, Bank::Special,
                              Bank::Special};
  const u32 first = registers_.place(wanted);
  if (const std::optional<Error>& full = registers_.error()) fail(full->kind, full->message);
  return {kBanks[static_cast<u32>(wanted.file)], first};
}

}  // namespace relane::usc
