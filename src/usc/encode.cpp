#include <algorithm>

#include "support/error.hpp"
#include "usc/binary.hpp"
#include "usc/forms.hpp"

namespace relane::usc {
namespace {

constexpr u32 kMaxGroupWords = 16;

template <typename Table>
u32 index_in(const Table& table, u32 value) {
  return static_cast<u32>(std::find(table.begin(), table.end(), value) - table.begin());
}

class GroupEncoder {
 public:
  explicit GroupEncoder(const Group& group) : group_(group) {}

  bool append_to(std::vector<std::byte>& out) {
    put_operations();
    if (group_.unit != Unit::Control || is_mask_operation(group_.phases[kPhase0].opcode)) {
      put_sources(0, index_in(kThroughSources, group_.routing.through));
      put_sources(3, 0);
    } else {
      assisted_.reset();
    }
    if (group_.unit == Unit::Main) put_routing();
    put_results();

    // The header's own size is part of the lengths that it holds.
    const std::optional<Bytes> unsized = header(0, 0);
    if (!unsized || failed_) return false;
    const u32 size = unsized->size + size_;
    const u32 words = divide_up(size, 2U) + group_.padding;
    const std::optional<Bytes> sized = header(words, assisted_ ? unsized->size + *assisted_ : 0);
    if (!sized || words > kMaxGroupWords) return false;

    for (u32 i = 0; i < sized->size; ++i) out.push_back(std::byte(sized->bits >> (8 * i)));
    out.insert(out.end(), body_.begin(), body_.begin() + size_);
    out.resize(out.size() + (words * 2 - size), std::byte{0xff});
    if (group_.padding != 0) {
      out[out.size() - std::size_t{2} * group_.padding] = std::byte(0xf0 | group_.padding);
    }
    return true;
  }

 private:
  void put(Part part, const Operation& operation) {
    const std::optional<Bytes> bytes = write_form(part, operation);
    failed_ |= !bytes;
    for (u32 i = 0; bytes && i < bytes->size; ++i)
      body_[size_++] = std::byte(bytes->bits >> (8 * i));
  }

  void put_operations() {
    for (u32 phase = kPhaseCount; phase-- > 0;) {
      Operation operation = group_.phases[phase];
      // A wait's counter is in its header.
      if (!operation || operation.opcode == Opcode::Wait) continue;
      put(part_of(group_.unit, static_cast<Phase>(phase)), operation);
      if (group_.unit != Unit::Main || phase > kPhase1) assisted_ = size_;
    }
  }

  void put_sources(u32 first, u32 through) {
    Operation operands(Opcode::None, {{Field::Through, through}});
    u32 last = 0;
    for (u32 i = 0; i < 3; ++i) {
      if (!group_.sources[first + i]) continue;
      set_operand(operands, i, *group_.sources[first + i]);
      last = i;
    }
    // Only the longer forms can feed s1 or s2 through.
    if (through > 3) last = std::max(last, 1U);
    put(std::array{Part::OneSource, Part::TwoSources, Part::ThreeSources}[last], operands);
  }

  void put_routing() {
    const Routing& routing = group_.routing;
    put(Part::Routing, {Opcode::None,
                        {{Field::Index0, routing.test_left == Feed::Through},
                         {Field::Index1, routing.test_right == Feed::Through},
                         {Field::Index2, routing.pack},
                         {Field::Bank0, routing.results[0]},
                         {Field::Bank1, routing.results[1]}}});
  }

  void put_results() {
    Operation operands;
    u32 count = 0;
    for (const std::optional<Register>& result : group_.results) {
      if (result) set_operand(operands, count++, *result);
    }
    if (count != 0) put(count == 1 ? Part::OneResult : Part::TwoResults, operands);
  }

  static void set_operand(Operation& operands, u32 number, Register reg) {
    operands.set(kOperandFields[number].bank, reg.bank);
    operands.set(kOperandFields[number].index, reg.index);
  }

  u32 phases_field() const {
    const auto has = [&](Phase phase) { return group_.phases[phase] ? 1U : 0U; };
    const u32 first_two = has(kPhase0) | has(kPhase1) << 1;
    const u32 all = first_two | (has(kPhase2) | has(kTestPhase) | has(kMovePhase)) << 2;
    return group_.unit == Unit::Bitwise ? all : index_in(kMainPhases, all | has(kBackEnd) << 3);
  }

  std::optional<Bytes> header(u32 words, u32 decode_assist) const {
    const u32 writes = (group_.results[0] ? 1 : 0) | (group_.results[1] ? 2 : 0);
    Operation fields(Opcode::None, {{Field::DecodeAssist, decode_assist},
                                    {Field::Length, words % kMaxGroupWords},
                                    {Field::OverlapCheck, group_.overlap_check},
                                    {Field::Writes, writes},
                                    {Field::Condition, group_.condition},
                                    {Field::End, group_.ends},
                                    {Field::Atomic, group_.atomic},
                                    {Field::Repeat, group_.repeat - 1}});
    if (group_.unit != Unit::Control) {
      fields.set(Field::Phases, phases_field());
      return write_form(group_.unit == Unit::Main ? Part::MainHeader : Part::BitwiseHeader, fields);
    }
    const Operation& control = group_.phases[kPhase0];
    fields.opcode = is_mask_operation(control.opcode) ? Opcode::MaskStart : control.opcode;
    if (control.opcode == Opcode::Wait) fields.set(Field::End, control.get(Field::Counter));
    return write_form(Part::ControlHeader, fields);
  }

  const Group& group_;
  std::array<std::byte, 64> body_{};
  u32 size_ = 0;
  /// The operation bytes that the header tells the hardware's decoder to skip.
  std::optional<u32> assisted_ = 0;
  bool failed_ = false;
};

}  // namespace

Result<void> encode(const Group& group, std::vector<std::byte>& out) {
  if (GroupEncoder(group).append_to(out)) return {};
  return fail(ErrorKind::Internal, "no USC encoding holds {}", disassemble(group));
}

}  // namespace relane::usc
