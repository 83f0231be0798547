#include "usc/selector.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace relane::usc {

using ir::Op;
using ir::Value;

Selector::Selector(const ir::Function& source, const Options& chosen)
    : function(source), options(chosen), first_word_(source, ~0U) {
  code.statements.reserve(source.size());
  program.stage = source.header.stage == ir::HostStage::Vertex     ? Stage::Vertex
                  : source.header.stage == ir::HostStage::Fragment ? Stage::Pixel
                                                                   : Stage::Compute;
  program.per_sample = source.header.pixel.per_sample;
  const bool can_tell =
      source.uses(ir::Op::Demote) || source.uses(ir::Op::Store) || source.uses(ir::Op::Atomic);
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
  if (run_length(words) == words.size()) return words[0];
  const Register first = code.new_range(static_cast<u32>(words.size()));
  for (u32 i = 0; i < words.size(); ++i) copy(first + i, words[i]);
  return first;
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

Register Selector::place(Placement wanted) {
  struct File {
    Bank bank;
    u32 size;
    std::string_view name;
  };
  constexpr std::array<File, 5> kFiles{{{Bank::VertexInput, kVertexInputCount, "vertex input"},
                                        {Bank::Coefficient, kDirectRegisterCount, "coefficient"},
                                        {Bank::Shared, kDirectRegisterCount, "shared"},
                                        {Bank::Special, kVertexOutputCount, "vertex output"},
                                        {Bank::Special, kPixelOutputCount, "pixel output"}}};
  const auto number = static_cast<u32>(wanted.file);
  const File& file = kFiles[number];
  for (const Placement& known : program.layout) {
    if (known.content == wanted.content && known.location == wanted.location &&
        known.binding == wanted.binding) {
      return {file.bank, known.first};
    }
  }
  if (wanted.count > file.size - file_sizes_[number]) {
    fail(ErrorKind::LimitExceeded,
         fmt::format("the shader needs more than {} {} registers", file.size, file.name));
    return {file.bank, 0};
  }
  wanted.first = file_sizes_[number];
  file_sizes_[number] += wanted.count;
  program.layout.push_back(wanted);
  return {file.bank, wanted.first};
}

}  // namespace relane::usc
