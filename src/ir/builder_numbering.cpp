// How the builder finds an instruction that it has made already.
#include <algorithm>
#include <cstring>

#include "ir/builder.hpp"
#include "support/work.hpp"

namespace relane::ir {
namespace {

u32 hash_inst(const Inst& inst) {
  constexpr u64 kGolden = 0x9e3779b97f4a7c15;
  const auto words = std::bit_cast<std::array<u64, 3>>(inst);
  return high_half(((words[0] * kGolden + words[1]) * kGolden + words[2]) * kGolden >> 7);
}

bool is_same_inst(const Inst& a, const Inst& b) { return std::memcmp(&a, &b, sizeof(Inst)) == 0; }

}  // namespace

Value Builder::make_folded(const Inst& inst) {
  const auto [x, y, z, w] = inst.args;
  Value& first = first_user_[std::max(std::max(x.id, y.id), std::max(z.id, w.id))];
  if (first || function_.size() == room_) return find_in_table(inst);
  return first = append_folded(inst);
}

[[gnu::noinline]] Value Builder::find_in_table(const Inst& inst) {
  WorkBudget::spend();
  if (function_.size() == room_) make_room();
  const auto [x, y, z, w] = inst.args;
  Value* entry = &first_user_[std::max(std::max(x.id, y.id), std::max(z.id, w.id))];
  if (*entry && !is_same_inst(function_[*entry], inst)) {
    if (size_t{table_used_} * 2 > table_.size()) grow_table();
    const size_t mask = table_.size() - 1;
    for (u32 bucket = hash_inst(inst);; ++bucket) {
      WorkBudget::spend();
      entry = &table_[bucket & mask];
      if (!*entry || is_same_inst(function_[*entry], inst)) break;
    }
    if (!*entry) ++table_used_;
  }
  return *entry && in_scope(*entry) ? *entry : *entry = append_folded(inst);
}

[[gnu::noinline]] void Builder::grow_table() {
  const auto old = std::move(table_);
  table_.assign(old.size() * 4, {});
  const size_t mask = table_.size() - 1;
  for (const Value value : old) {
    if (!value) continue;
    u32 bucket = hash_inst(function_[value]);
    while (table_[bucket & mask]) ++bucket;
    table_[bucket & mask] = value;
  }
}

Value Builder::find_or_append_constant(u32 bits) {
  const size_t mask = constants_.size() - 1;
  u32 bucket = home_of_constant(bits);
  for (; constants_[bucket].value; bucket = (bucket + 1) & mask) {
    WorkBudget::spend();
    if (constants_[bucket].bits == bits) return constants_[bucket].value;
  }
  const Value value = append_folded({.op = Op::Const, .type = kB32, .imm = bits});
  constants_[bucket] = {bits, value};
  if (size_t{++constant_count_} * 2 > mask) grow_constants();
  return value;
}

[[gnu::noinline]] void Builder::grow_constants() {
  const auto old = std::move(constants_);
  constants_.assign(old.size() * 4, {});
  constant_shift_ -= 2;
  const size_t mask = constants_.size() - 1;
  for (const NumberedConstant& each : old) {
    if (!each.value) continue;
    u32 bucket = home_of_constant(each.bits);
    while (constants_[bucket & mask].value) ++bucket;
    constants_[bucket & mask] = each;
  }
}

}  // namespace relane::ir
