#include "usc/shapes.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "usc/accesses.hpp"
#include "usc/binary.hpp"

namespace relane::usc {
namespace {

struct Wiring {
  Shape shape;
  Unit unit = Unit::Main;
  /// The open place. It holds the first opcode allowed there, and `last` is the last.
  Phase open = kPhase0;
  std::array<Operation, kPhaseCount> phases{};
  Opcode last = Opcode::None;
  Routing routing;
  Sources constants;
  bool atomic = false;
};

constexpr Operation kNone;
constexpr Operation kPass(Opcode::Bypass);
constexpr Operation kPackZero(Opcode::Pack, {{Field::Format, PackFormat::Zero}});
constexpr Operation kPassBits(Opcode::BitBypass, {{Field::BitCount, BitCount::Bypass}});
constexpr Operation kLastTest(Opcode::Test, {{Field::LastOfPhase2, true}});
constexpr Operation kMerge(Opcode::Logic, {{Field::MaskA, true}, {Field::MaskB, true}});

constexpr Operation move_of(Feed feed, bool alone = false) {
  return {Opcode::Move,
          {{Field::Moved0, feed},
           {Field::ByteMask, 0xf},
           {Field::Always, alone},
           {Field::LastOfPhase2, alone}}};
}

constexpr Operation exchange_of(Feed feed) {
  return {Opcode::Move,
          {{Field::Moved0, feed}, {Field::Moved1, Feed::Phase1}, {Field::ByteMask, 0xf}}};
}

constexpr Operation mask_of(FirstShift shift) {
  return {Opcode::BitMask, {{Field::BitCount, BitCount::Bypass}, {Field::FirstShift, shift}}};
}

constexpr Operation predicate_test(Test test, bool last) {
  return {Opcode::Test,
          {{Field::Test, test},
           {Field::TestType, TestType::U32},
           {Field::WritesPredicate, true},
           {Field::LastOfPhase2, last}}};
}

constexpr Wiring kWirings[] = {
    {.shape = Shape::Arithmetic, .phases = {Opcode::FAdd}, .last = Opcode::IMad32},
    {.shape = Shape::MultiplyWide,
     .phases = {Opcode::IMad64},
     .routing = {.through = 3, .results = {Feed::Phase0, Feed::Through}}},
    {.shape = Shape::CopyPair,
     .phases = {kPass, kPass},
     .routing = {.results = {Feed::Phase0, Feed::Phase1}}},
    {.shape = Shape::CopySpecial,
     .open = kMovePhase,
     .phases = {kNone, kNone, kNone, kNone, move_of(Feed::Through, true)},
     .routing = {.through = 1, .results = {Feed::Through}}},
    {.shape = Shape::Pack,
     .open = kPhase2,
     .phases = {kNone, kNone, Opcode::Pack},
     .routing = {.through = 2, .pack = Feed::Through, .results = {Feed::Pack}}},
    {.shape = Shape::Compare,
     .open = kTestPhase,
     .phases = {kPass, kPass, kPackZero, Opcode::Test, move_of(Feed::Through)},
     .routing = {.through = 1, .results = {Feed::Pack}},
     .constants = {.s1 = kAllOnes}},
    {.shape = Shape::Choose,
     .open = kTestPhase,
     .phases = {kPass, kPass, kNone, kLastTest, move_of(Feed::Phase0)},
     .routing = {.through = 1, .test_left = Feed::Through, .results = {Feed::Phase1}}},
    {.shape = Shape::Extreme,
     .open = kTestPhase,
     .phases = {kPass, kPass, kNone, kLastTest, move_of(Feed::Phase0)},
     .routing = {.results = {Feed::Phase1}}},
    {.shape = Shape::TestZero,
     .phases = {kPass, kNone, kPackZero, predicate_test(Test::Zero, false), move_of(Feed::Through)},
     .routing = {.through = 1, .results = {Feed::Pack}},
     .constants = {.s1 = kAllOnes}},
    {.shape = Shape::RefreshPredicate,
     .phases = {Operation(Opcode::IMad32, {{Field::CarryIn, true}}), kNone, kNone,
                predicate_test(Test::Positive, true)},
     .constants = {kZero, kZero, kZero}},
    {.shape = Shape::Export,
     .open = kBackEnd,
     .phases = {kNone, kNone, kNone, kNone, kNone, Opcode::WriteVertex},
     .last = Opcode::DepthFeedback,
     .routing = {.results = {Feed::Through}}},
    {.shape = Shape::BackEnd,
     .open = kBackEnd,
     .phases = {kNone, kNone, kNone, kNone, kNone, Opcode::EmitVertex},
     .last = Opcode::Sample},
    {.shape = Shape::Immediate,
     .unit = Unit::Bitwise,
     .phases = {Operation(Opcode::BitImmediate, kPassBits)}},
    {.shape = Shape::Count, .unit = Unit::Bitwise, .phases = {Opcode::BitBypass}},
    {.shape = Shape::Logic,
     .unit = Unit::Bitwise,
     .open = kPhase1,
     .phases = {kPassBits, Opcode::Logic}},
    {.shape = Shape::Shift,
     .unit = Unit::Bitwise,
     .open = kPhase2,
     .phases = {kPassBits, kNone, Opcode::Shift}},
    {.shape = Shape::Extract,
     .unit = Unit::Bitwise,
     .open = kPhase2,
     .phases = {mask_of(FirstShift::Bypass), kMerge, Opcode::Shift},
     .constants = {.s3 = kZero}},
    {.shape = Shape::Insert, .unit = Unit::Bitwise, .phases = {mask_of(FirstShift::Left), kMerge}},
    {.shape = Shape::Control,
     .unit = Unit::Control,
     .phases = {Opcode::Branch},
     .last = Opcode::DirectIterate},
    {.shape = Shape::AtomicAdd,
     .phases = {Operation(Opcode::IMad32, {{Field::Signed, true}}), kPass},
     .routing = {.results = {Feed::Phase1, Feed::Phase0}},
     .constants = {.s1 = kOne},
     .atomic = true},
    {.shape = Shape::AtomicExchange,
     .phases = {kPass, kPass},
     .routing = {.results = {Feed::Phase1, Feed::Phase0}},
     .atomic = true},
    {.shape = Shape::AtomicExtreme,
     .open = kTestPhase,
     .phases = {kPass, kPass, kNone, kLastTest, exchange_of(Feed::Phase0)},
     .routing = {.results = {Feed::Phase1, Feed::Phase1}},
     .atomic = true},
    {.shape = Shape::AtomicCompare,
     .open = kTestPhase,
     .phases = {kPass, kPass, kNone, kLastTest, exchange_of(Feed::Through)},
     .routing = {.through = 1, .results = {Feed::Phase1, Feed::Phase1}},
     .atomic = true},
};
static_assert([] {
  for (u32 i = 0; i < std::size(kWirings); ++i) {
    if (static_cast<u32>(kWirings[i].shape) != i) return false;
  }
  return true;
}());

bool has_wiring(const Group& group, const Wiring& wiring) {
  if (group.unit != wiring.unit || group.routing != wiring.routing) return false;
  if (group.atomic != wiring.atomic && wiring.shape != Shape::Logic) return false;
  for (u32 phase = 0; phase < kPhaseCount; ++phase) {
    if (phase != wiring.open && group.phases[phase] != wiring.phases[phase]) return false;
  }
  const Opcode first = wiring.phases[wiring.open].opcode;
  const Opcode opcode = group.phases[wiring.open].opcode;
  return opcode >= first && opcode <= std::max(first, wiring.last);
}

/// State lies in shared registers, and data and results in temporaries.
bool has_sample_banks(const Group& group) {
  const auto is_state = [&](u32 position) {
    const Register reg = group.sources[position].value_or(kZero);
    return reg.is_indexed() ? reg.index % 8 == static_cast<u32>(IndexedBank::Shared)
                            : reg.bank == Bank::Shared;
  };
  const auto is_data = [&](u32 position) {
    return group.sources[position].value_or(kZero).bank == Bank::Temporary;
  };
  return is_state(0) && is_data(1) && is_state(2) &&
         (is_data(4) || group.phases[kBackEnd].has(Field::WritesTexel));
}

/// What is wrong with the group, if anything.
std::string_view objection(const Group& group) {
  if (std::none_of(std::begin(kWirings), std::end(kWirings),
                   [&](const Wiring& wiring) { return has_wiring(group, wiring); })) {
    return "a wiring that PCO never emits";
  }
  const bool steps = is_copy(group) || group.is(Opcode::Unpack) || group.is(Opcode::WriteVertex) ||
                     group.routing.pack == Feed::Through;
  if (group.repeat > 1 && !steps) return "a repeat that PCO never emits";
  if (group.is(Opcode::Sample) && !has_sample_banks(group)) {
    return "a sample's operand in the wrong bank";
  }
  const Accesses accesses = accesses_of(group);
  for (u32 position = 0; position < group.sources.size(); ++position) {
    if (!group.sources[position] || accesses.sources[position].count == 0) continue;
    if (!reaches(position, *group.sources[position]))
      return "a source that its position cannot reach";
    if (group.repeat > 1 && !group.is(Opcode::Unpack) &&
        group.sources[position]->bank == Bank::Special) {
      return "a repeat through special registers";
    }
  }
  std::string_view found;
  for_each_access(group, [&](Register reg, u32 count, bool written) {
    const u32 limit = reg.bank <= Bank::VertexInput ? kTemporaryCount : kDirectRegisterCount;
    if (!reg.is_indexed() && reg.index + count > limit) found = "a register out of range";
    if (written && pixel_output_number(reg) && !group.overlap_check) {
      found = "a pixel output but no overlap check";
    }
  });
  return found;
}

}  // namespace

Group make_group(Shape shape, const Operation& operation, const Sources& sources,
                 std::optional<Register> first_result, std::optional<Register> second_result) {
  const Wiring& wiring = kWirings[static_cast<u32>(shape)];
  const Sources& fixed = wiring.constants;
  const auto either = [](std::optional<Register> a, std::optional<Register> b) {
    return a ? a : b;
  };
  Group group{.unit = wiring.unit,
              .atomic = wiring.atomic,
              .routing = wiring.routing,
              .phases = wiring.phases,
              .sources = {either(fixed.s0, sources.s0), either(fixed.s1, sources.s1),
                          either(fixed.s2, sources.s2), either(fixed.s3, sources.s3), sources.s4},
              .results = {first_result, second_result}};
  Operation& open = group.phases[wiring.open];
  if (operation) open.opcode = operation.opcode;
  for (const Fields::Entry& entry : operation) open.set(entry.field, entry.value);
  group.overlap_check = first_result && pixel_output_number(*first_result);
  return group;
}

Group copy_group(Register target, Register source) {
  if (!reaches(0, source)) return make_group(Shape::CopySpecial, {}, {.s1 = source}, target);
  return make_group(Shape::Arithmetic, kPass, {.s0 = source}, target);
}

Group store_group(Register address, u32 count) {
  const Operation store(Opcode::Store, {{Field::Count, count % kMaxBurst},
                                        {Field::AddressSource, 3},
                                        {Field::DataSize, DataSize::Word}});
  return make_group(Shape::BackEnd, store, {.s0 = address + 2, .s3 = address});
}

bool is_copy(const Group& group) {
  return group.phases[kPhase0] == kPass && !group.phases[kPhase1] && !group.phases[kTestPhase] &&
         group.results[0];
}

bool reaches(u32 position, Register reg) {
  const bool narrow = position == 1 || position >= 4;
  switch (reg.bank) {
    case Bank::Temporary:
    case Bank::VertexInput:
    case Bank::Virtual:
    case Bank::Literal: return true;
    case Bank::Special:
      if (constant_value(reg)) return true;
      return pixel_output_number(reg) ? !narrow : narrow || position == 2;
    default: return !narrow;
  }
}

Result<void> validate(const Group& group) {
  const std::string_view found = objection(group);
  if (found.empty()) return {};
  return fail(ErrorKind::Internal, "a USC group has {}: {}", found, disassemble(group));
}

}  // namespace relane::usc
