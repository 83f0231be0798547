#include "usc/accesses.hpp"

#include <algorithm>

#include "usc/sample_control.hpp"

namespace relane::usc {
namespace {

class AccessFinder {
 public:
  explicit AccessFinder(const Group& group) : group_(group) {}

  Accesses find() {
    // A repeat steps through its registers, but for the packed word of a pack or an unpack.
    stepped_ = group_.is(Opcode::Unpack) ? 1 : group_.repeat;
    found_.result_count = group_.phases[kPhase2].opcode == Opcode::Pack ? 1 : group_.repeat;
    switch (group_.unit) {
      case Unit::Main: main(); break;
      case Unit::Bitwise: bitwise(); break;
      case Unit::Control: control(); break;
    }
    return found_;
  }

 private:
  void read(u32 source) { read(source, stepped_); }
  void read(u32 source, u32 count) {
    if (source >= found_.sources.size()) return;
    u8& known = found_.sources[source].count;
    known = std::max(known, static_cast<u8>(count));
  }
  void write(u32 source, u32 count) {
    if (source < found_.sources.size()) found_.sources[source] = {static_cast<u8>(count), true};
  }

  void read_through() {
    found_.selectors |= 1;
    read(group_.routing.through);
  }
  void use(Feed feed) {
    const bool high_word = group_.is(Opcode::Add6432) || group_.is(Opcode::IMad64);
    if (feed == Feed::Through && !high_word) read_through();
  }
  void select(u32 selector, Feed feed) {
    found_.selectors |= 1 << selector;
    use(feed);
  }

  void arithmetic(Opcode opcode, u32 first) {
    switch (opcode) {
      case Opcode::None: return;
      case Opcode::IMad64: read_through(); [[fallthrough]];
      case Opcode::FMad:
      case Opcode::IMad32:
      case Opcode::Add6432: read(first + 2); [[fallthrough]];
      case Opcode::FAdd:
      case Opcode::FMul: read(first + 1); [[fallthrough]];
      default: read(first);
    }
  }

  void main() {
    const Routing& routing = group_.routing;
    arithmetic(group_.phases[kPhase0].opcode, 0);
    arithmetic(group_.phases[kPhase1].opcode, 3);
    if (const Operation& pack = group_.phases[kPhase2]) {
      if (pack.get<PackFormat>(Field::Format) < PackFormat::Zero) select(3, routing.pack);
    }
    if (const Operation& test = group_.phases[kTestPhase]) {
      select(1, routing.test_left);
      if (test.get<Test>(Field::Test) >= Test::Equal) select(2, routing.test_right);
    }
    for (u32 i = 0; i < 2; ++i) {
      if (group_.results[i] && !group_.is(Opcode::SaveCoverage)) result(i);
    }
    back_end(group_.phases[kBackEnd]);
  }

  void result(u32 number) {
    select(4 + number, group_.routing.results[number]);
    use(group_.phases[kMovePhase].get<Feed>(number == 0 ? Field::Moved0 : Field::Moved1));
  }

  void back_end(const Operation& operation) {
    const u32 address = operation.get(Field::AddressSource);
    const u32 data = operation.get(Field::DataSource);
    switch (operation.opcode) {
      case Opcode::WriteVertex:
      case Opcode::WriteEmitAndEndTask:
      case Opcode::DepthFeedback: return result(0);
      case Opcode::AlphaFeedback: return read(0), read(1), read(2);
      case Opcode::Iterate:
        if (operation.has(Field::Perspective)) read(2, kPlaneSize);
        return read(0, kPlaneSize * operation.count()), write(3, operation.count());
      case Opcode::IssueFence: return read(address, 2);
      case Opcode::Load: return read(address, 2), write(3, operation.count());
      case Opcode::Store: return read(address, 2), read(data, operation.count());
      // The count is known only as the group runs, so only the first word is listed.
      case Opcode::LoadCounted:
        return read(address, 2), read(operation.get(Field::CountSource)), write(3, 1);
      case Opcode::StoreCounted:
        return read(address, 2), read(operation.get(Field::CountSource)), read(data);
      case Opcode::Atomic: return read(address, 3), write(data, 1);
      case Opcode::Sample: {
        const SampleControl control = SampleControl::of(operation);
        read(0, kStateWords), read(1, control.data_words()), read(2, kStateWords);
        return write(4, control.result_words());
      }
      default: return;
    }
  }

  void bitwise() {
    const Operation& first = group_.phases[kPhase0];
    const Operation& logic = group_.phases[kPhase1];
    const Operation& shift = group_.phases[kPhase2];
    const bool counts = group_.results[1] || shift.has(Field::TestCount);
    const bool bypassed =
        logic ? logic.has(Field::MaskA) || logic.has(Field::MaskB) : shift || group_.results[0];
    const auto first_shift = first.get<FirstShift>(Field::FirstShift);
    if (first.opcode == Opcode::BitMask) read(0), read(1);
    if (first.opcode == Opcode::BitBypass && bypassed) read(1);
    if (logic || counts) read(2);
    if (first_shift == FirstShift::Left || first_shift == FirstShift::Interleave) read(1);
    if (logic) read(3);
    if (shift) read(4);
  }

  void control() {
    const Operation& operation = group_.phases[kPhase0];
    // Its target is a field. Until registers are allocated, s3 holds it, as for the other iterator.
    if (operation.opcode == Opcode::DirectIterate) write(3, operation.count());
    if (group_.results[0]) read(0);
    if (operation.opcode == Opcode::MaskSet) read(2);
  }

  const Group& group_;
  Accesses found_;
  u32 stepped_ = 1;
};

}  // namespace

Accesses accesses_of(const Group& group) { return AccessFinder(group).find(); }

const Operation* asynchronous_operation(const Group& group) {
  if (group.is(Opcode::DirectIterate)) return &group.phases[kPhase0];
  return group.phases[kBackEnd].opcode >= Opcode::DepthFeedback ? &group.phases[kBackEnd] : nullptr;
}

bool writes_predicate(const Group& group) {
  return group.is(Opcode::MaskLoop) || group.phases[kTestPhase].has(Field::WritesPredicate) ||
         group.phases[kPhase2].has(Field::WritesPredicate);
}

}  // namespace relane::usc
