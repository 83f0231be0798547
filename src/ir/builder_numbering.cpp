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
  Users& users = users_[std::max(std::max(x.id, y.id), std::max(z.id, w.id))];
  if (users[0]) return find_or_append(inst, users);
  users[0].id = function_.size();
  return append_folded(inst);
}

[[gnu::noinline]] Value Builder::find_or_append(const Inst& inst, Users& users) {
  const auto suits = [&](Value user) { return !user || is_same_inst(function_[user], inst); };
  Value& entry = suits(users[0]) ? users[0] : suits(users[1]) ? users[1] : place_in_table(inst);
  WorkBudget::spend();
  if (entry && in_scope(entry)) return entry;
  entry.id = function_.size();
  return append_folded(inst);
}

[[gnu::noinline]] Value& Builder::place_in_table(const Inst& inst) {
  if (size_t{table_used_} * 2 >= table_.size()) grow_table();
  const size_t mask = table_.size() - 1;
  for (u32 bucket = hash_inst(inst);; ++bucket) {
    WorkBudget::spend();
    Value& entry = table_[bucket & mask];
    if (!entry) ++table_used_;
    if (!entry || is_same_inst(function_[entry], inst)) return entry;
  }
}

[[gnu::noinline]] void Builder::grow_table() {
  const auto old = std::move(table_);
  table_.assign(std::max({old.size() * 4, std::bit_ceil(users_.size() / 4), table_.capacity()}),
                {});
  const size_t mask = table_.size() - 1;
  for (const Value value : old) {
    if (!value) continue;
    u32 bucket = hash_inst(function_[value]);
    while (table_[bucket & mask]) ++bucket;
    table_[bucket & mask] = value;
  }
}

[[gnu::noinline]] Value Builder::find_or_append_constant(u32 bits) {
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
