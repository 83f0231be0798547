#include "support/bdd.hpp"

#include <algorithm>
#include <utility>

#include "support/work.hpp"

namespace relane {
namespace {

constexpr size_t kMostMemos = 4096;
constexpr size_t kWorkPerNode = 4;

u32 mix_ids(u32 a, Bdd b, Bdd c) {
  constexpr u64 kGolden = 0x9e3779b97f4a7c15;
  const u64 mixed = (join_halves(static_cast<u32>(b), static_cast<u32>(c)) * kGolden + a) * kGolden;
  return high_half((mixed ^ mixed >> 32) * kGolden);
}

}  // namespace

BddTable::BddTable() {
  nodes_.push_back({0, Bdd::False, Bdd::False});
  variables_.push_back(Bdd::False);
}

[[gnu::noinline]] void BddTable::grow_tables() {
  const auto old = std::move(unique_);
  unique_.assign(std::max(old.size() * 4, unique_.capacity()), {});
  const size_t mask = unique_.size() - 1;
  for (const Bucket& each : old) {
    if (each.index == 0) continue;
    u32 probe = each.hash;
    while (unique_[probe & mask].index != 0) ++probe;
    unique_[probe & mask] = each;
  }
  if (memos_.size() < kMostMemos) memos_.assign(std::min(unique_.size() / 4, kMostMemos), {});
}

u32& BddTable::find_or_reserve(const Node& wanted) {
  const size_t mask = unique_.size() - 1;
  const u32 hash = mix_ids(wanted.variable, wanted.low, wanted.high);
  for (u32 probe = hash;; ++probe) {
    Bucket& bucket = unique_[probe & mask];
    if (bucket.index == 0) bucket.hash = hash;
    if (bucket.index == 0 || (bucket.hash == hash && nodes_[bucket.index] == wanted))
      return bucket.index;
    WorkBudget::spend();
  }
}

[[gnu::flatten]] Bdd BddTable::node(Variable variable, Bdd low, Bdd high) {
  if (low == high) return low;
  // A low edge is never complemented, which makes the form canonical.
  const u32 complement = static_cast<u32>(low) & 1;
  const Node wanted{variable, complement != 0 ? negate(low) : low,
                    complement != 0 ? negate(high) : high};
  if (wanted.low == Bdd::False && wanted.high == Bdd::True) {
    return complement != 0 ? negate(of_variable(variable)) : of_variable(variable);
  }
  if (size_t{unique_count_} * 2 >= unique_.size()) grow_tables();
  u32& index = find_or_reserve(wanted);
  if (index == 0) {
    index = static_cast<u32>(nodes_.size());
    nodes_.push_back(wanted);
    ++unique_count_;
  }
  return static_cast<Bdd>(index * 2 + complement);
}

Bdd BddTable::bounded_and(Bdd f, Bdd g) {
  Memo& recent = recent_[(static_cast<u32>(f) * 5 + static_cast<u32>(g)) % recent_.size()];
  return recent.f == f && recent.g == g ? recent.result : work_out_and(f, g, recent);
}

[[gnu::noinline]] Bdd BddTable::work_out_and(Bdd f, Bdd g, Memo& recent) {
  const auto noted = [&recent, f, g](Bdd result) { return (recent = {f, g, result}).result; };
  if (top(f) < top(g)) std::swap(f, g);
  // Most often a mask is narrowed by a newer condition.
  if (const Variable newest = top(f); newest != top(g)) {
    if (f == of_variable(newest)) return noted(node(newest, Bdd::False, g));
    if (negate(f) == of_variable(newest)) return noted(node(newest, g, Bdd::False));
  }
  if (memos_.empty()) grow_tables();
  const u32 fuel = fuel_for_search(kMostFuel);
  fuel_ = fuel;
  const Bdd result = conjoin(f, g);
  WorkBudget::spend(1 + kWorkPerNode * (fuel - fuel_));
  if (allowance_ > 0) allowance_ -= fuel - fuel_;
  return fuel_ != 0 ? noted(result) : unknown();
}

Bdd BddTable::conjoin(Bdd f, Bdd g) {
  if (f > g) std::swap(f, g);
  if (f == Bdd::True || f == g) return g;
  if (f == Bdd::False || f == negate(g)) return Bdd::False;
  const u32 hash = mix_ids(0, f, g);
  const Memo& memo = memos_[hash & (memos_.size() - 1)];
  if (memo.f == f && memo.g == g) return memo.result;
  if (fuel_ == 0) return Bdd::False;
  --fuel_;

  const Variable variable = std::max(top(f), top(g));
  const auto fix = [&](Bdd h, bool value) { return top(h) == variable ? branch(h, value) : h; };
  const Bdd low = conjoin(fix(f, false), fix(g, false));
  const Bdd high = conjoin(fix(f, true), fix(g, true));
  if (fuel_ == 0) return Bdd::False;
  const Bdd result = node(variable, low, high);
  memos_[hash & (memos_.size() - 1)] = {f, g, result};
  return result;
}

Bdd BddTable::for_all_after(Variable last_kept, Bdd f, u32& fuel) {
  if (top(f) <= last_kept) return f;
  if (fuel == 0) return Bdd::False;
  --fuel;
  const Bdd low = for_all_after(last_kept, branch(f, false), fuel);
  if (low == Bdd::False) return low;
  const Bdd result = both(low, for_all_after(last_kept, branch(f, true), fuel));
  return top(result) <= last_kept ? result : Bdd::False;
}

}  // namespace relane
