// Compilers spill a scalar into one lane of a VGPR, and that VGPR into private memory.
#include <algorithm>

#include "lift/jumps/term_registers.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

/// Past this, all that lanes hold is forgotten, which only costs checks at run time.
constexpr size_t kMostHeldLanes = 4096;
constexpr u32 kPastLastRow = 1U << 24;

}  // namespace

std::span<const HeldTerm> TermRegisters::rows(Row first, Row end) const {
  const auto start_of = [&](Row index) {
    return std::ranges::lower_bound(*lanes_, index * kRowSize, {}, &HeldTerm::place);
  };
  return {start_of(first), start_of(end)};
}

HeldTerms& TermRegisters::own_lanes() {
  if (unshared_lanes_ == nullptr) {
    WorkBudget::spend(4 * lanes_->size());
    auto copy = std::make_shared<HeldTerms>(*lanes_);
    unshared_lanes_ = copy.get();
    lanes_ = std::move(copy);
  }
  return *unshared_lanes_;
}

/// `lanes` may name any row, and must not lie in `lanes_`.
void TermRegisters::set_row(Row index, std::span<const HeldTerm> lanes) {
  const std::span<const HeldTerm> old = row(index);
  if (old.empty() && lanes.empty()) return;
  const auto first = old.data() - lanes_->data();
  const auto count = std::ssize(old);
  HeldTerms& all = own_lanes();
  WorkBudget::spend(all.size() / 16 + lanes.size());
  auto at = all.erase(all.begin() + first, all.begin() + first + count);
  at = all.insert(at, lanes.begin(), lanes.end());
  for (HeldTerm& each : std::span(at, lanes.size())) {
    each.place = index * kRowSize + each.place % kRowSize;
  }
  if (all.size() > kMostHeldLanes) {
    escape_rows(0, kPastLastRow);
    all.clear();
  }
}

void TermRegisters::set_lane(Row index, u32 lane, Term term) {
  SmallVector<HeldTerm, kRowSize> lanes;
  for (const HeldTerm& each : row(index)) {
    if (each.place % kRowSize != lane) lanes.push_back(each);
  }
  if (term) lanes.push_back({index * kRowSize + lane, term});
  std::ranges::sort(lanes, {}, &HeldTerm::place);
  set_row(index, lanes);
}

/// Unless EXEC is known to be full, a lane may also keep what it held.
void TermRegisters::copy_row(Row to, Row from) {
  if (row(to).empty() && row(from).empty()) return;
  std::array<Term, kRowSize> merged{};
  for (const auto& [place, term] : row(from)) merged[place % kRowSize] = term;
  if (number_in(scalars_[isa::kExecLo]) != ~0U) {
    for (const auto& [place, old] : row(to)) {
      Term& term = merged[place % kRowSize];
      if (terms_[old].holds_address) term = term || merged[kAnyLane] ? terms_.join(old, term) : old;
    }
  }
  SmallVector<HeldTerm, kRowSize> lanes;
  for (u32 lane = 0; lane < kRowSize; ++lane) {
    if (merged[lane]) lanes.push_back({lane, merged[lane].as_unproved()});
  }
  WorkBudget::spend(kRowSize);
  set_row(to, lanes);
}

/// Each lane may now hold anything else too.
void TermRegisters::open_rows(Row first, Row end) {
  if (rows(first, end).empty()) return;
  HeldTerms& all = own_lanes();
  WorkBudget::spend(all.size());
  for (auto& [place, term] : all) {
    if (place / kRowSize >= first && place / kRowSize < end) term = terms_.join(term, {});
  }
  std::erase_if(all, [](const HeldTerm& each) { return !each.term; });
}

/// True if they hold a code address.
bool TermRegisters::escape_rows(Row first, Row end) {
  const std::span<const HeldTerm> held = rows(first, end);
  WorkBudget::spend(1 + held.size());
  bool any = false;
  for (const HeldTerm& each : held) any |= static_cast<bool>(terms_.escape(each.term));
  return any;
}

bool TermRegisters::execute_lane_move(const isa::Instruction& instruction) {
  const isa::Operand& source = instruction.src[0];
  if (instruction.opcode == isa::Opcode::v_mov_b32 && source.is_vgpr() &&
      instruction.extension == isa::Extension::None) {
    copy_row(instruction.dst.index, source.index);
    return true;
  }
  const bool writes = instruction.opcode == isa::Opcode::v_writelane_b32;
  if (!writes && (instruction.opcode != isa::Opcode::v_readlane_b32 || !source.is_vgpr())) {
    return false;
  }
  const Term lane = read(instruction, instruction.src[1]);
  const std::optional<u32> number = number_in(lane);
  if (!number || *number >= wave_size_ || lane.unproved != 0) return false;
  if (writes) {
    const Term term = read(instruction, source);
    const bool is_useful = terms_[term].holds_address || terms_[term].kind <= Terms::Kind::High ||
                           terms_[term].kind == Terms::Kind::Sum;
    set_lane(instruction.dst.index, *number, is_useful ? term : Term{});
    return true;
  }
  Term term;
  for (const HeldTerm& each : row(source.index)) {
    if (each.place % kRowSize == *number) term = each.term;
  }
  write(instruction.dst, term);
  return true;
}

/// None unless the instruction names one place, the same in every lane.
std::optional<TermRegisters::Row> TermRegisters::spill_row(const isa::Instruction& instruction,
                                                           u32 dword) {
  const bool is_buffer = instruction.info().space == isa::Space::Buffer;
  if (instruction.address().present()) return std::nullopt;
  Term base = read(instruction, is_buffer ? instruction.scalar_offset() : instruction.resource());
  u32 distance = 0;
  if (const Terms::Node node = terms_[base]; node.kind == Terms::Kind::Number) {
    distance = node.a;
    base = {};
  } else if (node.kind == Terms::Kind::Sum && number_in(Term{node.b})) {
    distance = *number_in(Term{node.b});
    base = Term{node.a};
    if (terms_[base].kind != Terms::Kind::UserData) return std::nullopt;
  } else if (node.kind != Terms::Kind::UserData) {
    return std::nullopt;
  }
  // A buffer's scalar offset counts the bytes of the whole wave.
  const u32 offset =
      distance / (is_buffer ? wave_size_ : 1) + 4 * dword + static_cast<u32>(instruction.immediate);
  const u32 stack = is_buffer ? instruction.resource().index : isa::kScc;
  WorkBudget::spend(8);
  const Row next = isa::kVectorRegisters + static_cast<Row>(spill_rows_.size());
  return spill_rows_.try_emplace({stack, u32{base.id}, offset}, next).first->second;
}

bool TermRegisters::execute_spill(const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  if ((info.space != isa::Space::Buffer && info.space != isa::Space::Scratch) || lanes_->empty()) {
    return false;
  }
  const bool stores = info.family == isa::Family::Store;
  const isa::Operand& data = stores ? instruction.data() : instruction.dst;
  if (!data.is_vgpr()) return false;
  const u32 stack = info.space == isa::Space::Buffer ? instruction.resource().index : isa::kScc;
  if (info.bytes == 4 * data.size && spill_row(instruction, 0)) {
    for (u32 dword = 0; dword < data.size; ++dword) {
      const Row spilled = *spill_row(instruction, dword);
      stores ? copy_row(spilled, data.index + dword) : copy_row(data.index + dword, spilled);
    }
    if (stores) stacks_.add(stack);
    return true;
  }
  if (!stacks_.has(stack)) return false;
  if (!stores) {
    escape_rows(isa::kVectorRegisters, kPastLastRow);
  } else if (escape_rows(data.index, data.index + data.size)) {
    open_rows(isa::kVectorRegisters, kPastLastRow);
  }
  return false;
}

}  // namespace relane::lift
