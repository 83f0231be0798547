#include <gmock/gmock.h>

#include "harness/ir_text.hpp"

namespace relane::ir {
namespace {

TEST(IrText, PrintsWhatItParsed) {
  const std::string text =
      R"(shader stage 0 wave 32 size 8 4 2 shared 64 scratch 16 denormals 1 mode 0x1c0
%1:b32 = LocalId #0x1 @0x0
Loop
  %2:b32 = LoopPhi 0 %6
  %3:bool = LtU %2 %1
  If %3
    %4:b32 = FAdd %2 0x3f800000 !0x1 @0x10
  Else
  EndIf
  %5:b32 = Phi %4 undef:b32
  %6:b32 = Select %3 %5 7
EndLoop %3
%7:b32 = Exit %6
%8:b32x2 = Compose %7 %1
Store true 4 %8 #0x25
)";
  EXPECT_EQ(print(test::parse_ir(text)), text);
}

TEST(IrText, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> faults[] = {
      {"Frobnicate", "line 1: 'Frobnicate' is not an operation"},
      {"\n%1:b33 = LaneId", "line 2: 'b33' is not a type"},
      {"Store true 0 %9", "%9 is not defined"},
      {"%1:b32 = LaneId\n%1:b32 = LaneId", "'%1' is not a new name"},
      {"%1:b32 = Add 1 2 3 4 5", "not one of four operands"},
      {"%1:b32 = Add 1", "lacks an operand"},
      {"%1:b32 = Add 1 2 3", "has a stray operand"},
      {"%1:b32 = Add 1 true", "operand of the wrong type"},
      {"%1:bool = Add 1 2", "wrong result type"},
      {"%1:b32 = Add %1 2", "out of scope"},
      {"EndIf", "not inside a region"},
      {"If true\nElse", "left open"},
      {"If true\nEndIf", "does not match its if"},
      {"If true\nElse\nEndLoop true", "does not match its loop"},
      {"%1:b32 = LoopPhi 0 0", "does not follow"},
      {"If true\nElse\nEndIf\nBarrier\n%1:b32 = Phi 1 2", "does not follow"},
      {"If true\n%1:b32 = LaneId\nElse\nEndIf\nStore true 0 %1", "out of scope"},
      {"If true\n%1:b32 = LaneId\nElse\nStore true 0 %1\nEndIf", "out of scope"},
      {"If true\n%1:b32 = LaneId\nElse\nEndIf\n%2:b32 = Phi 0 %1", "out of scope"},
      {"Loop\n%1:b32 = LoopPhi 0 %2\nEndLoop true\n%2:b32 = LaneId", "out of scope"},
  };
  for (const auto& [text, message] : faults) {
    const auto function = parse(text);
    ASSERT_FALSE(function) << text;
    EXPECT_THAT(function.error().message, testing::HasSubstr(message)) << text;
  }
}

}  // namespace
}  // namespace relane::ir
