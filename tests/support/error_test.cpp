#include "support/error.hpp"

#include <gtest/gtest.h>

namespace relane {
namespace {

TEST(Error, NamesTheOffsetAndInstructionWhereItHasThem) {
  Error error = fail(ErrorKind::Unsupported, "no {} here", "traps").value();
  EXPECT_EQ(describe(error), "no traps here");
  error.offset = 24;
  EXPECT_EQ(describe(error), "no traps here (at offset 0x18)");
  error.instruction = "s_trap 2";
  EXPECT_EQ(describe(error), "no traps here (at offset 0x18: s_trap 2)");
}

}  // namespace
}  // namespace relane
