#include "lift/jumps/term_registers.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/work.hpp"

namespace relane::lift {
namespace {

using isa::Opcode;
using TermKind = Terms::Kind;

/// A product may have wrapped, so it is sure to be a multiple only of a power of two.
u32 stride_of(const Terms::Node& node) {
  return node.kind == TermKind::Index && node.a != 0 ? node.a & (0 - node.a) : 1;
}

HeldTerms joined(Terms& terms, const HeldTerms& first, const HeldTerms& second, bool coarsely) {
  constexpr u32 kPastTheEnd = ~0U;
  WorkBudget::spend(first.size() + second.size());
  HeldTerms result;
  result.reserve(first.size());
  for (size_t i = 0, k = 0; i < first.size() || k < second.size();) {
    const u32 in_first = i < first.size() ? first[i].place : kPastTheEnd;
    const u32 in_second = k < second.size() ? second[k].place : kPastTheEnd;
    const Term x = in_first <= in_second ? first[i++].term : Term{};
    const Term y = in_second <= in_first ? second[k++].term : Term{};
    const Term term = x == y ? x : terms.join(x, y, coarsely);
    if (term) result.push_back({std::min(in_first, in_second), term});
  }
  return result;
}

}  // namespace

bool join_states(Terms& terms, TermState& state, const TermState& other, bool coarsely) {
  HeldTerms scalars = joined(terms, state.scalars, other.scalars, coarsely);
  const bool changed = scalars != state.scalars;
  state.scalars = std::move(scalars);
  if (state.lanes == other.lanes) return changed;
  HeldTerms lanes = joined(terms, *state.lanes, *other.lanes, coarsely);
  if (lanes == *state.lanes) return changed;
  state.lanes = std::make_shared<HeldTerms>(std::move(lanes));
  return true;
}

TermRegisters::TermRegisters(Terms& terms, const isa::Launch& launch)
    : terms_(terms), wave_size_(launch.wave_size) {
  for (u32 i = 0; i < launch.user_sgpr_count; ++i) {
    set(launch.first_user_sgpr + i, terms.make(TermKind::UserData, i));
  }
  // A front half is given the address of its back half.
  for (const isa::StageInput& input : launch.graphics.sgprs) {
    if (input.kind == isa::InputKind::Constant) set(input.index, terms.number(input.argument));
  }
  set(isa::kExecLo, terms.number(~0U).as_unproved());
}

TermState TermRegisters::save() {
  SmallVector<HeldTerm, isa::kScalarRegisters> held;
  known_.for_each([&](u32 reg) { held.push_back({reg, scalars_[reg]}); });
  WorkBudget::spend(held.size());
  unshared_lanes_ = nullptr;
  return {{held.begin(), held.end()}, lanes_};
}

void TermRegisters::restore(const TermState& state) {
  scalars_ = {};
  known_ = {};
  for (const auto& [reg, term] : state.scalars) {
    scalars_[reg] = term;
    known_.add(reg);
  }
  lanes_ = state.lanes;
  unshared_lanes_ = nullptr;
}

void TermRegisters::set(u32 reg, Term term) {
  const Terms::Node test = terms_[scalars_[isa::kScc]];
  if ((test.kind == TermKind::AtMost || test.kind == TermKind::Above) && test.a == reg) {
    set(isa::kScc, {});
  }
  scalars_[reg] = term;
  known_.assign(reg, static_cast<bool>(term));
}

Term TermRegisters::read(const isa::Instruction& instruction, const isa::Operand& operand,
                         u32 dword) {
  if (operand.is_sgpr()) return dword < operand.size ? scalars_[operand.index + dword] : Term{};
  if (operand.kind <= isa::OperandKind::Null && !operand.is_vgpr()) {
    const u64 bits = operand.is_constant() ? instruction.constant(operand) : 0;
    return terms_.number(dword == 0 ? low_half(bits) : high_half(bits));
  }
  return {};
}

void TermRegisters::write(const isa::Operand& operand, Term term, u32 dword) {
  if (operand.is_sgpr() && dword < operand.size) set(operand.index + dword, term);
}

void TermRegisters::write_address(const isa::Operand& operand, u32 offset, bool is_link) {
  write(operand, terms_.make(TermKind::Low, offset, is_link ? 1 : 0), 0);
  write(operand, terms_.make(TermKind::High, offset), 1);
}

std::optional<u32> TermRegisters::number_in(Term term) const {
  const Terms::Node node = terms_[term];
  return node.kind == TermKind::Number ? std::optional(node.a) : std::nullopt;
}

void TermRegisters::execute(const isa::Instruction& instruction) {
  if (instruction.reads_only_vgprs && !instruction.sdst.present() && lanes_->empty() &&
      !terms_[scalars_[isa::kExecLo]].holds_address &&
      !terms_[scalars_[isa::kExecHi]].holds_address) {
    return;
  }
  const isa::OpcodeInfo& info = instruction.info();
  if (info.family == isa::Family::System && info.flow != isa::Flow::Next) {
    // A fork overwrites one entry of its stack, at a depth that is not followed.
    for (u32 reg = 0; reg < isa::kForkStackSgprs && isa::is_fork(instruction.opcode); ++reg) {
      if (scalars_[reg]) set(reg, scalars_[reg].as_unproved());
    }
    for (const u32 reg : {isa::kExecLo, isa::kExecHi}) set(reg, {});
    return;
  }
  if (info.family == isa::Family::Hint || info.flow == isa::Flow::Jump) return;
  if (info.flow == isa::Flow::Call || instruction.opcode == Opcode::s_getpc_b64) {
    return write_address(instruction.dst, instruction.next_offset(), info.flow == isa::Flow::Call);
  }
  bool followed = false;
  switch (info.family) {
    case isa::Family::ScalarAlu: followed = execute_scalar(instruction); break;
    case isa::Family::ScalarCompare: followed = execute_compare(instruction); break;
    case isa::Family::VectorAlu:
    case isa::Family::CrossLane: followed = execute_lane_move(instruction); break;
    case isa::Family::Load:
    case isa::Family::Store:
      followed = execute_scalar_load(instruction) || execute_spill(instruction);
      break;
    default: break;
  }
  if (followed) return;
  // How compilers turn on every lane that a spill needs.
  const bool fills_exec = info.family == isa::Family::SaveExec &&
                          (info.logic == isa::Logic::Or || info.logic == isa::Logic::Xor) &&
                          number_in(read(instruction, instruction.src[0])) == ~0U;
  execute_unknown(instruction);
  if (fills_exec) set(isa::kExecLo, terms_.number(~0U).as_unproved());
}

bool TermRegisters::execute_without_addresses(const isa::Instruction& instruction) {
  if (!lanes_->empty()) return false;
  auto [reads, writes] = isa::scalar_use(instruction, wave_size_);
  reads.add(isa::kExecLo, 2);
  bool takes_address = false;
  (reads &= known_).for_each([&](u32 reg) {
    takes_address |= terms_[scalars_[reg]].holds_address;
  });
  if (!takes_address) writes.for_each([&](u32 reg) { set(reg, {}); });
  return !takes_address;
}

void TermRegisters::execute_unknown(const isa::Instruction& instruction) {
  if (execute_without_addresses(instruction)) return;
  isa::RegisterSet reads;
  isa::add_reads(instruction, wave_size_, reads);
  bool takes_address = false;
  reads.for_each([&](u32 reg) {
    const Row vgpr = reg - isa::RegisterSet::kFirstVgpr;
    takes_address |= reg < isa::kScalarRegisters ? static_cast<bool>(terms_.escape(scalars_[reg]))
                                                 : escape_rows(vgpr, vgpr + 1);
  });
  isa::RegisterSet writes;
  isa::add_writes(instruction, wave_size_, writes);
  const HeldTerm mark{kAnyLane, Terms::kEscaped};
  writes.for_each([&](u32 reg) {
    WorkBudget::spend();
    if (reg < isa::kScalarRegisters) return set(reg, {});
    set_row(reg - isa::RegisterSet::kFirstVgpr, {&mark, takes_address ? 1U : 0U});
  });
}

void TermRegisters::execute_add(const isa::Instruction& instruction, Term x, Term y,
                                bool subtracts) {
  if (!subtracts && number_in(x)) std::swap(x, y);
  const std::optional<u32> amount = number_in(y);
  Term carry;
  if (amount && terms_[x].kind == TermKind::Low &&
      (instruction.opcode == Opcode::s_add_u32 || instruction.opcode == Opcode::s_sub_u32)) {
    carry = terms_.make(subtracts ? TermKind::Borrow : TermKind::Carry, terms_[x].a, *amount);
  }
  const Term result = terms_.sum(x, subtracts ? terms_.product(y, ~0U) : y);
  write(instruction.dst, result);
  set(isa::kScc, carry.unproved_if(result.unproved != 0));
}

/// The second half of a 64-bit addition or subtraction.
Term TermRegisters::high_sum(Term x, Term y, bool subtracts) {
  if (!subtracts && number_in(x)) std::swap(x, y);
  const Term scc = scalars_[isa::kScc];
  const Terms::Node carry = terms_[scc];
  const std::optional<u32> amount = number_in(y);
  // ACO's long jump adds to the low half in this way, to keep SCC in a bit that jumps ignore.
  if (terms_[x].holds_address && amount && !subtracts) return terms_.sum(x, y).as_unproved();
  if (!amount || terms_[x].kind != TermKind::High || terms_[x].a != carry.a ||
      carry.kind != (subtracts ? TermKind::Borrow : TermKind::Carry)) {
    terms_.escape(x);
    terms_.escape(y);
    return {};
  }
  const u64 distance = join_halves(carry.b, *amount);
  const u64 offset = subtracts ? carry.a - distance : carry.a + distance;
  if (high_half(offset) != 0) return {};
  return terms_.make(TermKind::High, low_half(offset))
      .unproved_if((x.unproved | y.unproved | scc.unproved) != 0);
}

Term TermRegisters::masked(Term x, u32 mask) {
  if (const auto bits = number_in(x)) return terms_.number(*bits & mask).as_unproved();
  if (terms_[x].holds_address) return (mask | 3) == ~0U ? x.as_unproved() : terms_.escape(x);
  return terms_.make(TermKind::Index, std::max(mask & (0 - mask), stride_of(terms_[x])), mask);
}

bool TermRegisters::execute_scalar(const isa::Instruction& instruction) {
  const auto source = [&](u32 index, u32 dword = 0) {
    return read(instruction, instruction.src[index], dword);
  };
  Term x = source(0);
  Term y = source(1);
  const auto commute = [&] {
    if (!number_in(y)) std::swap(x, y);
    return number_in(y);
  };
  Term result;
  Term high;
  switch (instruction.opcode) {
    using enum Opcode;
    case s_mov_b64: high = source(0, 1); [[fallthrough]];
    case s_mov_b32:
    case s_movk_i32: result = x; break;
    case s_cselect_b64:
    case s_cmov_b64: high = terms_.join(source(0, 1), source(1, 1)); [[fallthrough]];
    case s_cselect_b32:
    case s_cmov_b32:
    case s_cmovk_i32: result = terms_.join(x, y); break;
    case s_add_u32:
    case s_add_i32:
    case s_addk_i32: execute_add(instruction, x, y, false); return true;
    case s_sub_u32:
    case s_sub_i32: execute_add(instruction, x, y, true); return true;
    case s_addc_u32:
    case s_subb_u32: result = high_sum(x, y, instruction.opcode == s_subb_u32); break;
    case s_lshl1_add_u32: result = terms_.sum(terms_.product(x, 2), y); break;
    case s_lshl2_add_u32: result = terms_.sum(terms_.product(x, 4), y); break;
    case s_lshl3_add_u32: result = terms_.sum(terms_.product(x, 8), y); break;
    case s_lshl4_add_u32: result = terms_.sum(terms_.product(x, 16), y); break;
    case s_lshl_b32:
    case s_lshl_b64:
      if (number_in(y).value_or(32) >= 32) return false;
      result = terms_.product(x, 1U << *number_in(y)).unproved_if(y.unproved != 0);
      break;
    case s_mul_i32:
    case s_mulk_i32:
      if (!commute()) return false;
      result = terms_.product(x, *number_in(y)).unproved_if(y.unproved != 0);
      break;
    case s_and_b32:
      if (!commute()) return false;
      result = masked(x, *number_in(y));
      break;
    case s_bitset0_b32:
      if (!number_in(x)) return false;
      result = masked(y, ~(1U << *number_in(x) % 32));
      break;
    case s_min_u32:
    case s_min_i32:
      if (!commute() || terms_[x].holds_address) return false;
      result = terms_.make(TermKind::Index, std::gcd(stride_of(terms_[x]), *number_in(y)),
                           *number_in(y));
      break;
    case s_lshr_b32:
    case s_bfe_u32: {
      if (!number_in(y) || terms_[x].holds_address) return false;
      const u32 width = instruction.opcode == s_bfe_u32 ? bit_field(*number_in(y), 16, 7)
                                                        : 32 - *number_in(y) % 32;
      result = masked({}, low_mask(std::min(width, 32U)));
      break;
    }
    default: return false;
  }
  write(instruction.dst, result, 0);
  write(instruction.dst, high, 1);
  if (instruction.info().has(isa::kWritesScc)) set(isa::kScc, {});
  return true;
}

bool TermRegisters::execute_scalar_load(const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  if (info.space != isa::Space::Scalar || info.family != isa::Family::Load) return false;
  Term address = read(instruction, instruction.resource());
  if (!terms_[address].holds_address) return false;
  address = terms_.sum(address, read(instruction, instruction.scalar_offset()));
  for (u32 dword = 0; dword < instruction.dst.size; ++dword) {
    const Term offset = terms_.number(static_cast<u32>(instruction.immediate) + 4 * dword);
    const bool may_be_pointer = dword % 2 == 0 && instruction.dst.size > 1;
    write(instruction.dst, terms_.entry_at(terms_.sum(address, offset), may_be_pointer), dword);
  }
  return true;
}

bool TermRegisters::execute_compare(const isa::Instruction& instruction) {
  using isa::Condition;
  const Condition condition = instruction.info().condition;
  const bool is_less = condition == Condition::Lt || condition == Condition::Le;
  const bool is_strict = condition == Condition::Lt || condition == Condition::Gt;
  const bool mirrored = !instruction.src[0].is_sgpr();
  const isa::Operand& index = instruction.src[mirrored ? 1 : 0];
  const auto bound = number_in(read(instruction, instruction.src[mirrored ? 0 : 1]));
  Term test;
  if (bound && index.is_sgpr() && (is_less || is_strict || condition == Condition::Ge)) {
    const bool at_most = is_less != mirrored;
    test = terms_.make(at_most ? TermKind::AtMost : TermKind::Above, index.index,
                       *bound - (is_strict == at_most ? 1 : 0));
  }
  set(isa::kScc, test);
  return true;
}

void TermRegisters::assume_scc(bool is_set) {
  const Terms::Node test = terms_[scalars_[isa::kScc]];
  if (test.kind != (is_set ? TermKind::AtMost : TermKind::Above)) return;
  const Terms::Node index = terms_[scalars_[test.a]];
  if (index.holds_address || index.kind == TermKind::Number) return;
  const bool is_index = index.kind == TermKind::Index;
  set(test.a, terms_.make(TermKind::Index, stride_of(index),
                          is_index ? std::min(index.b, test.b) : test.b));
}

}  // namespace relane::lift
