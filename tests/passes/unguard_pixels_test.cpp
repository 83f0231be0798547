#include "passes/host/unguard_pixels.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

std::string unguarded(std::string_view body) {
  ir::Function function =
      test::parse_ir("shader form=lane grouping=quad stage=fragment\n" + std::string(body));
  unguard_pixels(function);
  return test::body_of(function);
}

TEST(UnguardPixels, HelpersReadBuffersButFollowNoPointer) {
  EXPECT_EQ(unguarded(R"(%h:bool = IsHelper
%p:bool = Not %h
%a:b32 = Load %p 0 space=storage bytes=4
%at:b64 = Pack %a 0
%b:b32 = Load %p %at space=global bytes=4
Store %p 0 %b space=storage bytes=4
)"),
            R"(
%1:bool = IsHelper
%2:bool = Not %1
%3:b32 = Load true 0 space=storage bytes=4
%4:b64 = Pack %3 0
%5:b32 = Load %2 %4 space=global bytes=4
Store %2 0 %5 space=storage bytes=4
)");
}

TEST(UnguardPixels, AnOutputThatIsStoredTwiceKeepsItsGuards) {
  EXPECT_EQ(unguarded(R"(%f:bool = FrontFacing
StoreOutput %f 1 to=location
StoreOutput true 2 to=location component=1
StoreOutput %f 3 to=location component=1
)"),
            R"(
%1:bool = FrontFacing
StoreOutput true 1 to=location
StoreOutput true 2 to=location component=1
StoreOutput %1 3 to=location component=1
)");
}

}  // namespace
}  // namespace relane::passes
