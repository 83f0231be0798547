// Loops that test at their top, as ACO makes them.
#include <algorithm>

#include "harness/ir_text.hpp"
#include "ir/known_bits/upper_bounds.hpp"
#include "passes/ordering/keep_lock_step.hpp"

namespace relane::passes {
namespace {

ir::Function counted_loop(const std::string& body, const std::string& after = "") {
  return test::parse_ir(R"(shader form=lane x=64 shared=1024
%id:b32 = LocalId
%own:b32 = Shl %id 2
Loop
%i:b32 = LoopPhi 0 %next
%done:bool = LeU 8 %i
%more:bool = Not %done
If %more
%other:b32 = Shl %i 2
)" + body + R"(
%step:b32 = Add %i 1
Else
EndIf
%next:b32 = Phi %step %i
)" + after + "\nEndLoop %more");
}

auto count_barriers(const ir::Function& function) {
  return std::ranges::count(keep_lock_step_in_groups(function).value().code, ir::Op::Barrier,
                            &ir::Inst::op);
}

TEST(TopTestedLoop, NeedsABarrierOnItsWayBackOnlyIfItHasNone) {
  const std::string exchange =
      "Store true %own %i space=shared bytes=4\nBarrier\n%x:b32 = Load true %other space=shared "
      "bytes=4\nStore true 0 %x space=storage bytes=4";
  EXPECT_EQ(count_barriers(counted_loop(exchange)), 2);
  EXPECT_EQ(count_barriers(counted_loop(exchange + "\nBarrier")), 2);
  EXPECT_EQ(count_barriers(counted_loop("Barrier\n" + exchange)), 2);
}

TEST(TopTestedLoop, BoundsItsCounterInsideTheArmAlone) {
  const ir::Function function =
      counted_loop("Store true %other %i space=shared bytes=4",
                   "%late:b32 = Shl %i 3\nStore true %late %i space=shared bytes=4");
  const ir::ValueMap<u32> bounds = ir::find_upper_bounds(function);
  std::vector<u32> addresses;
  for (const ir::Inst& inst : function.code) {
    if (inst.op == ir::Op::Store) addresses.push_back(bounds[inst.args[1]]);
  }
  EXPECT_EQ(addresses, (std::vector<u32>{28, ~0U}));
}

TEST(TopTestedLoop, BoundsAStrideThatHalvesButNotOneThatDoubles) {
  const auto bound_with = [](const std::string& shift) {
    const ir::Function function = test::parse_ir(
        "shader\nLoop\n%n:b32 = LoopPhi 32 %next\n%next:b32 = " + shift +
        " %n 1\nStore true %n %n space=shared bytes=4\n%more:bool = Ne %next 0\nEndLoop %more");
    return ir::find_upper_bounds(function)[function[function.events[0]].args[1]];
  };
  EXPECT_EQ(bound_with("ShrU"), 32U);
  EXPECT_EQ(bound_with("Shl"), ~0U);
}

}  // namespace
}  // namespace relane::passes
