#include <algorithm>

#include "support/error.hpp"
#include "usc/binary.hpp"
#include "usc/forms.hpp"

namespace relane::usc {
namespace {

/// Reads one group from exactly its bytes. Each step returns false at the first fault.
class GroupDecoder {
 public:
  explicit GroupDecoder(std::span<const std::byte> bytes) : rest_(bytes) {}

  Result<Group> decode() {
    if (!take_header()) return fault("an unknown header");
    if (!take_operations()) return fault("an unknown operation");
    if (!take_operands()) return fault("malformed operands");
    if (!take_padding()) return fault("bytes left over");
    return group_;
  }

 private:
  static tl::unexpected<Error> fault(std::string_view what) {
    return fail(ErrorKind::InvalidInput, "a USC group has {}", what);
  }

  bool take(Part part, Operation& out, std::optional<Opcode> wanted = std::nullopt) {
    const std::optional<Match> match = read_form(part, rest_, wanted);
    if (!match) return false;
    out = match->operation;
    rest_ = rest_.subspan(match->size);
    return true;
  }

  bool take_phase(Phase phase) { return take(part_of(group_.unit, phase), group_.phases[phase]); }

  bool take_header() {
    if (take(Part::BitwiseHeader, header_)) {
      group_.unit = Unit::Bitwise;
    } else if (take(Part::ControlHeader, header_)) {
      group_.unit = Unit::Control;
    } else if (!take(Part::MainHeader, header_)) {
      return false;
    }
    group_.condition = header_.get<Condition>(Field::Condition);
    group_.repeat = header_.get<u8>(Field::Repeat) + 1;
    group_.ends = header_.has(Field::End) && header_.opcode != Opcode::Wait;
    group_.overlap_check = header_.has(Field::OverlapCheck);
    group_.atomic = header_.has(Field::Atomic);
    return true;
  }

  bool take_operations() {
    if (group_.unit == Unit::Control) return take_control();
    const bool main = group_.unit == Unit::Main;
    const u32 phases = main ? kMainPhases[header_.get(Field::Phases)] : header_.get(Field::Phases);
    if (test_bit(phases, 3) && !take_phase(kBackEnd)) return false;
    if (test_bit(phases, 2) && !(main ? take_main_phase2() : take_phase(kPhase2))) return false;
    if (test_bit(phases, 1) && !take_phase(kPhase1)) return false;
    return phases != 0 && (!test_bit(phases, 0) || take_phase(kPhase0));
  }

  /// A move, a test and a pack, any of them absent. The first two say if they are the last.
  bool take_main_phase2() {
    for (const Phase phase : {kMovePhase, kTestPhase}) {
      if (take_phase(phase) && group_.phases[phase].has(Field::LastOfPhase2)) return true;
    }
    return take_phase(kPhase2);
  }

  bool take_control() {
    Operation& control = group_.phases[kPhase0];
    if (header_.opcode == Opcode::MaskStart) {
      constexpr std::array kMasks{Opcode::MaskStart, Opcode::MaskElse, Opcode::MaskSet,
                                  Opcode::MaskLoop, Opcode::MaskEnd};
      return std::any_of(kMasks.begin(), kMasks.end(),
                         [&](Opcode opcode) { return take(Part::Control, control, opcode); });
    }
    if (!take(Part::Control, control, header_.opcode)) return false;
    if (control.opcode == Opcode::Wait) control.set(Field::Counter, header_.get(Field::End));
    return true;
  }

  bool take_operands() {
    if (group_.unit != Unit::Control || header_.opcode == Opcode::MaskStart) {
      const std::optional<u32> through = take_sources(0);
      if (!through || *through >= kThroughSources.size() || take_sources(3) != 0U) return false;
      group_.routing.through = kThroughSources[*through];
    }
    return (group_.unit != Unit::Main || take_routing()) && take_results();
  }

  static Register operand(const Operation& operands, u32 number) {
    return {operands.get<Bank>(kOperandFields[number].bank),
            operands.get(kOperandFields[number].index)};
  }

  /// Gives their `Through` field.
  std::optional<u32> take_sources(u32 first) {
    constexpr std::array kParts{Part::OneSource, Part::TwoSources, Part::ThreeSources};
    Operation operands;
    for (u32 last = 0; last < kParts.size(); ++last) {
      if (!take(kParts[last], operands)) continue;
      for (u32 i = 0; i <= last; ++i) group_.sources[first + i] = operand(operands, i);
      return operands.get(Field::Through);
    }
    return std::nullopt;
  }

  bool take_routing() {
    Operation fields;
    if (!take(Part::Routing, fields)) return false;
    Routing& routing = group_.routing;
    if (fields.has(Field::Index0)) routing.test_left = Feed::Through;
    if (fields.has(Field::Index1)) routing.test_right = Feed::Through;
    routing.pack = fields.get<Feed>(Field::Index2);
    routing.results = {fields.get<Feed>(Field::Bank0), fields.get<Feed>(Field::Bank1)};
    return routing.pack != Feed::Pack;
  }

  bool take_results() {
    const u32 writes = header_.get(Field::Writes);
    Operation operands;
    if (writes == 0) return true;
    if (!take(writes == 3 ? Part::TwoResults : Part::OneResult, operands)) return false;
    if (test_bit(writes, 0)) group_.results[0] = operand(operands, 0);
    if (test_bit(writes, 1)) group_.results[1] = operand(operands, writes & 1);
    return true;
  }

  bool take_padding() {
    rest_ = rest_.subspan(rest_.size() % 2);
    group_.padding = static_cast<u8>(rest_.size() / 2);
    return rest_.empty() || rest_[0] == std::byte(0xf0 | group_.padding);
  }

  std::span<const std::byte> rest_;
  Operation header_;
  Group group_;
};

}  // namespace

Result<DecodedProgram> decode(std::span<const std::byte> code) {
  constexpr std::size_t kMaxCodeBytes = std::size_t{1} << 22;
  if (code.size() > kMaxCodeBytes) {
    return fail(ErrorKind::LimitExceeded, "USC code is limited to {} bytes", kMaxCodeBytes);
  }
  DecodedProgram program;
  u32 offset = 0;
  while (offset < code.size()) {
    const u32 words = std::to_integer<u32>(code[offset]) & 0xf;
    const u32 size = words == 0 ? 32 : words * 2;
    Result<Group> group = size <= code.size() - offset
                              ? GroupDecoder(code.subspan(offset, size)).decode()
                              : fail(ErrorKind::InvalidInput, "the code ends inside a USC group");
    if (!group) {
      group.error().offset = offset;
      return pass_on(group);
    }
    program.groups.push_back(*group);
    program.offsets.push_back(offset);
    offset += size;
  }
  program.offsets.push_back(offset);
  return program;
}

std::optional<u32> DecodedProgram::branch_target(u32 from) const {
  const u32 target =
      offsets[from] + static_cast<u32>(branch_distance(groups[from].phases[kPhase0]));
  const auto found = std::lower_bound(offsets.begin(), offsets.end() - 1, target);
  if (found == offsets.end() - 1 || *found != target) return std::nullopt;
  return static_cast<u32>(found - offsets.begin());
}

}  // namespace relane::usc
