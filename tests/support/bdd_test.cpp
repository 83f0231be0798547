#include "support/bdd.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "support/work.hpp"

namespace relane {
namespace {

// Six variables fit a truth table in 64 bits, which is the answer from outside.
TEST(Bdd, IdsAreEqualExactlyWhenTruthTablesAre) {
  BddTable table;
  std::vector<std::pair<Bdd, u64>> functions{{Bdd::False, 0}};
  for (const u64 column : {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                           0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000}) {
    functions.emplace_back(table.new_variable(), column);
  }
  std::mt19937 random(1);
  std::map<u64, Bdd> by_truth;
  std::map<Bdd, u64> by_id;
  for (u32 i = 0; i < 4000; ++i) {
    const auto [f, f_bits] = functions[random() % functions.size()];
    const auto [g, g_bits] = functions[random() % functions.size()];
    const auto [made, bits] = i % 2 == 0
                                  ? std::pair(table.both(f, BddTable::negate(g)), f_bits & ~g_bits)
                                  : std::pair(table.same(f, g), ~(f_bits ^ g_bits));
    ASSERT_EQ(by_truth.try_emplace(bits, made).first->second, made);
    ASSERT_EQ(by_id.try_emplace(made, bits).first->second, bits);
    ASSERT_EQ(table.implies(f, g), (f_bits & ~g_bits) == 0);
    functions.emplace_back(made, bits);
  }
}

TEST(Bdd, QuantifiesOnlyTheNewerVariables) {
  BddTable table;
  const Bdd older = table.new_variable();
  const Bdd newer = table.new_variable();
  EXPECT_EQ(table.for_all_after(1, table.either(older, newer)), older);
  EXPECT_EQ(table.for_all_after(1, table.both(older, newer)), Bdd::False);
  EXPECT_EQ(table.for_all_after(2, table.both(older, newer)), table.both(older, newer));
}

TEST(Bdd, GivesUpOnAFunctionThatExplodesWithoutInventingAFact) {
  BddTable table;
  std::vector<Bdd> variables;
  for (u32 i = 0; i < 80; ++i) variables.push_back(table.new_variable());
  Bdd halves_equal = Bdd::True;
  for (u32 i = 0; i < 40; ++i) {
    halves_equal = table.both(halves_equal, table.same(variables[i], variables[i + 40]));
  }
  EXPECT_LT(table.id_limit(), 100'000U);
  EXPECT_FALSE(table.implies(halves_equal, variables[0]));
  EXPECT_FALSE(table.implies(variables[0], halves_equal));
}

TEST(Bdd, FindsANodeInFewStepsAmongMillions) {
  constexpr u32 kNodes = 5'000'000;
  const WorkBudget budget(i64{kNodes} * 32);
  const Result<u32> ids = budget.run([]() -> Result<u32> {
    BddTable table;
    Bdd all = Bdd::True;
    for (u32 i = 0; i < kNodes; ++i) all = table.both(all, table.new_variable());
    return table.id_limit();
  });
  EXPECT_GE(ids.value_or(0), 2 * kNodes);
}

TEST(Bdd, ManyCostlyOperationsShareOneAllowance) {
  BddTable table;
  std::vector<Bdd> functions;
  functions.reserve(64);
  for (u32 i = 0; i < 64; ++i) functions.push_back(table.new_variable());
  const std::vector<Bdd> variables = functions;
  std::mt19937 random(1);
  constexpr u32 kOperations = 50'000;
  for (u32 i = 0; i < kOperations; ++i) {
    Bdd& changed = functions[random() % functions.size()];
    const Bdd other = functions[random() % functions.size()];
    changed = table.same(changed, table.both(other, variables[random() % variables.size()]));
  }
  EXPECT_LT(table.id_limit(), kOperations * 40);
  EXPECT_TRUE(table.implies(table.both(variables[0], variables[1]), variables[0]));
}

}  // namespace
}  // namespace relane
