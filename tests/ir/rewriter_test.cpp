#include "ir/rewriter.hpp"

#include "harness/ir_text.hpp"

namespace relane::ir {
namespace {

std::string simplified(std::string_view text) {
  return test::body_of(simplify(test::parse_ir(text)));
}

TEST(Rewriter, FoldsNumbersValuesAndDropsDeadCode) {
  EXPECT_EQ(simplified(R"(
%x:b32 = UserData
%three:b32 = Add 1 2
%a:b32 = Xor %three %x
%b:b32 = Xor %x 3
%dead:b32 = BitCount %a
Store true %a %b space=storage bytes=4
)"),
            R"(
%1:b32 = UserData #0
%2:b32 = Xor %1 3
Store true %2 %2 space=storage bytes=4
)");
}

TEST(Rewriter, KeepsOnlyTheArmThatCanRun) {
  EXPECT_EQ(simplified(R"(
%never:bool = LtU 2 1
If %never
  Store true 0 1 space=storage bytes=4
Else
  %x:b32 = UserData
EndIf
%y:b32 = Phi 5 %x
Store true 4 %y space=storage bytes=4
)"),
            R"(
%1:b32 = UserData #0
Store true 4 %1 space=storage bytes=4
)");
}

TEST(Rewriter, VisitsOnlyWhatIsShownAndFoldsItsUsers) {
  const Function source = test::parse_ir(R"(
%x:b32 = UserData
%count:b32 = BitCount %x
%dead:b32 = BitCount %count
%small:bool = LtU %count 9
If %small
  %sum:b32 = Add %count %x
  Store true %sum %x space=storage bytes=4
Else
  Store true 0 0 space=storage bytes=4
EndIf
)");
  Rewriter rewriter(source);
  u32 visits = 0;
  const Function result = rewriter.run_on(Shown{Op::BitCount}, [&](Value, const Inst&) {
    ++visits;
    return rewriter.builder().constant(0);
  });
  EXPECT_EQ(visits, 1U);
  EXPECT_EQ(test::body_of(result), R"(
%1:b32 = UserData #0
Store true %1 %1 space=storage bytes=4
)");
}

TEST(Rewriter, DropsACycleThatNothingReads) {
  EXPECT_EQ(simplified(R"(
Loop
  %i:b32 = LoopPhi 0 %next
  %unread:b32 = LoopPhi 0 %sum
  %sum:b32 = Add %unread %i
  %next:b32 = Add %i 1
  Store true %i 0 space=storage bytes=4
  %more:bool = LtU %next 9
EndLoop %more
)"),
            R"(
Loop
  %1:b32 = LoopPhi 0 %2
  %2:b32 = Add %1 1
  Store true %1 0 space=storage bytes=4
  %3:bool = LtU %2 9
EndLoop %3
)");
}

TEST(Rewriter, SharesNeitherLoadsNorValuesOfAClosedArm) {
  const std::string text = R"(
%1:b32 = Load true 0 space=storage bytes=4
%2:b32 = Load true 0 space=storage bytes=4
%3:bool = LtU %1 %2
If %3
  %4:b32 = BitCount %1
  Store true 0 %4 space=storage bytes=4
Else
EndIf
%5:b32 = BitCount %1
Store true 4 %5 space=storage bytes=4
)";
  EXPECT_EQ(simplified(text), text);
}

}  // namespace
}  // namespace relane::ir
