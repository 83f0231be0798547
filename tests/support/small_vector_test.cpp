#include "support/small_vector.hpp"

#include <gmock/gmock.h>

#include <vector>

namespace relane {
namespace {

using Short = SmallVector<int, 4>;

std::vector<int> items_of(const Short& vector) { return {vector.begin(), vector.end()}; }

TEST(SmallVector, KeepsItsItemsThroughGrowthCopiesAndMoves) {
  for (const int count : {0, 3, 4, 5, 100}) {
    Short vector;
    std::vector<int> expected;
    for (int i = 0; i < count; ++i) expected.push_back(vector.push_back(i));
    Short copy = vector;
    const Short moved = std::move(vector);
    vector = {7};
    vector = std::move(copy);
    EXPECT_EQ(items_of(moved), expected);
    EXPECT_EQ(items_of(vector), expected);
  }
}

TEST(SmallVector, TakesOneOfItsOwnItemsWhileItGrows) {
  Short vector(8, 5);
  vector.push_back(vector[0]);
  vector.resize(43, vector[0]);
  EXPECT_EQ(items_of(vector), std::vector(43, 5));
}

}  // namespace
}  // namespace relane
