// What the pass makes of ladders. tests/roundtrip/private_arrays.comp checks the values.
#include "passes/host/recover_arrays.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr u32 kLength = 8;

std::string loaded_elements() {
  std::string text = "shader form=lane x=64\n%i:b32 = LocalId #0\n";
  for (u32 k = 0; k < kLength; ++k)
    text += fmt::format("%a{}:b32 = Load true {} space=storage bytes=4\n", k, 4 * k);
  return text;
}

/// Stores a[i + n]. `last` is compared in place of the index at the last rung.
std::string read(u32 n, std::string_view last = {}) {
  const std::string index = fmt::format("%i{}", n);
  std::string text = fmt::format("{}:b32 = Add %i {}\n", index, n + 1);
  std::string rest = fmt::format("%a{}", kLength - 1);
  for (u32 k = kLength - 1; k > 0; --k) {
    text +=
        fmt::format("%c{0}_{1}:bool = LtS {2} {1}\n%s{0}_{1}:b32 = Select %c{0}_{1} %a{3} {4}\n", n,
                    k, k == 1 && !last.empty() ? last : index, k - 1, rest);
    rest = fmt::format("%s{}_{}", n, k);
  }
  return text + fmt::format("Store true {} {} space=storage buffer=1 bytes=4\n", 4 * n, rest);
}

std::string recovered(const std::string& text) {
  return test::body_of(recover_arrays(test::parse_ir(text)));
}

TEST(RecoverArrays, ReadsShareOneCopyAndClampTheirIndex) {
  const std::string text = recovered(loaded_elements() + read(0) + read(1) + read(2) + read(3));
  EXPECT_THAT(text, Not(HasSubstr("Select")));
  EXPECT_THAT(text, HasSubstr(R"(
ArrayStore true 7 %9 array=recovered dwords=8
%11:b32 = MaxS %10 0
%12:b32 = MinS %11 7
%13:b32 = ArrayLoad true %12 array=recovered dwords=8
Store true 0 %13 space=storage buffer=1 bytes=4
%14:b32 = Add %1 2
%15:b32 = MaxS %14 0
)"));
}

TEST(RecoverArrays, OneReadIsCheaperAsItIs) {
  EXPECT_THAT(recovered(loaded_elements() + read(0)), Not(HasSubstr("Array")));
}

TEST(RecoverArrays, LeavesLaddersOnTwoIndices) {
  const std::string reads = read(0, "%i") + read(1, "%i") + read(2, "%i") + read(3, "%i");
  EXPECT_THAT(recovered(loaded_elements() + reads), Not(HasSubstr("Array")));
}

}  // namespace
}  // namespace relane::passes
