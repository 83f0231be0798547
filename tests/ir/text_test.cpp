#include <gmock/gmock.h>

#include <map>

#include "harness/ir_text.hpp"
#include "ir/access.hpp"
#include "ir/text/fields.hpp"
#include "relane/faults.hpp"

namespace relane::ir {
namespace {

TEST(IrText, PrintsWhatItParsed) {
  const std::string text =
      R"(shader form=lane grouping=workgroup stage=compute wave=32 x=8 y=4 z=2 shared=64 scratch=16 mode=0x1c0 denormals=kept
%1:b32 = LocalId #1 @0x0
Loop
  %2:b32 = LoopPhi 0 %6
  %3:bool = LtU %2 %1
  If %3
    %4:b32 = FAdd %2 0x3f800000 exact @0x10
  Else
  EndIf
  %5:b32 = Phi %4 undef:b32
  %6:b32 = Select %3 %5 7
EndLoop %3
%7:b32 = Exit %6
%8:b32x2 = Compose %7 %1
Store true 4 %8 space=shared bytes=4
)";
  EXPECT_EQ(print(test::parse_ir(text)), text);
}

TEST(IrText, SpellsEveryBitOfEveryImmediateOnce) {
  const std::map<Immediate, u32> unused{{Immediate::Barrier, ~1U},
                                        {Immediate::Buffer, 0x8000},
                                        {Immediate::None, ~0U},
                                        {Immediate::Marker, ~0U},
                                        {Immediate::Number, ~0U}};
  for (const OpInfo& op : kOpInfo) {
    u32 spelt = unused.contains(op.immediate) ? unused.at(op.immediate) : 0;
    for (const TextField& field : fields_of(op.immediate)) {
      EXPECT_EQ(spelt & field.mask, 0U) << op.name << ' ' << field.name;
      spelt |= field.mask;
    }
    EXPECT_EQ(spelt, ~0U) << op.name;
  }
}

TEST(IrText, NamesTheLastValueOfEachField) {
  const auto text = [](Immediate kind, u32 imm) { return text_of(fields_of(kind), imm); };
  EXPECT_EQ(text(Immediate::Access,
                 Access{.space = Space::Gds, .atomic = AtomicOp::FMax, .align_log2 = 3}.pack()),
            "space=gds bytes=4 align=8 atomic=f-max");
  EXPECT_EQ(text(Immediate::Output, Output{.kind = OutputKind::SampleMask}.pack()),
            "to=sample-mask");
  EXPECT_EQ(text(Immediate::System, static_cast<u32>(SystemValue::Layer)), "value=layer");
  EXPECT_EQ(text(Immediate::Fault, static_cast<u32>(FaultKind::SplitSubgroup)),
            "kind=split-subgroup");
}

TEST(IrText, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> faults[] = {
      {"Frobnicate", "line 1: 'Frobnicate' is not an operation"},
      {"\n%1:b33 = LaneId", "line 2: 'b33' is not a type"},
      {"Store true 0 %9", "%9 is not defined"},
      {"%1:b32 = LaneId\n%1:b32 = LaneId", "'%1' is not a new name"},
      {"%1:b32 = Add 1 2 3 4 5", "not one of four operands"},
      {"Store true 0 1 space=attic", "'space=attic' is not a value that the field can have"},
      {"Store true 0 1 bytes=3", "'bytes=3' is not a value"},
      {"shader colour=red", "not part of a header"},
      {"shader stage=vertex", "does not group lanes that way"},
      {"shader grouping=lane stage=vertex\nBarrier", "needs a workgroup"},
      {"shader form=host grouping=quad stage=fragment\nStore true 0 1 space=shared",
       "needs a workgroup"},
      {"shader grouping=lane stage=vertex\nDemote true", "needs the fragment stage"},
      {"StoreOutput true 0", "needs a graphics stage"},
      {"shader form=lane\n%1:bool = Launched\nStore %1 0 0", "needs the wave form"},
      {"shader form=lane\n%1:b32 = Shuffle 1 2\nStore true 0 %1", "crosses lanes"},
      {"shader form=host\nBufferStore true 0 0 0", "has not been specialised"},
      {"%1:b32 = Add 1", "lacks an operand"},
      {"%1:b32 = Add 1 2 3", "has a stray operand"},
      {"%1:b32 = Add 1 true", "operand of the wrong type"},
      {"%1:bool = Add 1 2", "wrong result type"},
      {"%1:b32 = Add %1 2", "out of scope"},
      {"%1:b32 = UserData\n%2:bool = Called\nIf %2\nStore true 0 %1\nElse\nEndIf", "out of scope"},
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
