#include "lift/flow/loops.hpp"

#include <algorithm>
#include <utility>

#include "lift/flow/arms.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

/// Compilers keep a callee's address in registers that the loop saves and restores.
bool comes_from_code_address(const ir::Function& function, Value value) {
  constexpr u32 kMostSteps = 8;
  for (u32 step = 0; step < kMostSteps && value; ++step) {
    const ir::Inst& inst = function[value];
    if (inst.op == Op::CodeAddress) return true;
    if (inst.op != Op::Add && inst.op != Op::Low && inst.op != Op::High && inst.op != Op::Pack)
      break;
    value = inst.args[0];
  }
  return false;
}

}  // namespace

u32 Loops::choose_active_lanes(const LoopFacts& facts, const LoopFindings& findings) {
  const u32 reg = facts.active_lanes;
  const u32 last = reg + registers_.mask_size() - 1;
  const bool stands_in = reg != isa::kExecLo && !findings.exec_grows && facts.written.has(reg) &&
                         facts.written.has(last) &&
                         registers_.holds_mask(registers_[reg], registers_[last]) &&
                         registers_[reg].mask == context_.exec();
  return stands_in ? reg : isa::kExecLo;
}

void Loops::plan_exec(const LoopFacts& facts, const LoopFindings& findings, Value entry_exec) {
  // EXEC itself is then written before it is read.
  if (const u32 reg = open_.back().active_lanes; reg != isa::kExecLo) {
    carried_.push_back({reg, Role::Shrinking, entry_exec});
    return;
  }
  if (!facts.written.has(isa::kExecLo) &&
      !facts.written.has(isa::kExecLo + registers_.mask_size() - 1)) {
    return;
  }
  const bool may_shrink = (facts.tests_lanes && !findings.exec_stays) || findings.exec_changes;
  Role role = may_shrink ? Role::Shrinking : Role::FixedMask;
  if (findings.exec_grows) role = Role::Mask;
  carried_.push_back({isa::kExecLo, role, entry_exec});
}

void Loops::plan_number(u32 reg, const LoopFindings& findings) {
  const Value initial = registers_.number(registers_[reg]);
  const bool fixed = !findings.irregular[reg] &&
                     (reg >= kModeRegister || comes_from_code_address(b_.function(), initial));
  carried_.push_back({reg, fixed ? Role::Fixed : Role::Value, initial});
}

/// Plans the one or two registers of a mask's size that start at `reg`.
void Loops::plan_scalars(u32 reg, const LoopFacts& facts, const ScalarSet& live,
                         const LoopFindings& findings) {
  if (reg == open_.back().active_lanes) return;
  const u32 last = reg + registers_.mask_size() - 1;
  const auto is_carried = [&](u32 each) { return facts.written.has(each) && live.has(each); };
  const bool whole = is_carried(reg) && is_carried(last) && last != isa::kScc;
  if (whole && facts.masks.has(reg) && facts.masks.has(last) && !findings.numbers[reg]) {
    const Value initial = registers_.mask(reg);
    Role role = Role::Mask;
    if (facts.steering.has(reg) && !findings.irregular[reg] && !findings.exec_grows) {
      if (initial == Builder::kFalse) role = Role::Departed;
      if (initial == open_.back().entry_exec) role = Role::Active;
    }
    carried_.push_back({reg, role, initial});
    return;
  }
  for (u32 each = reg; each <= last; ++each) {
    if (is_carried(each) && each != isa::kScc) plan_number(each, findings);
  }
  // A flag kept as 0 or -1 is also carried as a mask, which shows that it is the same in all lanes.
  const auto bits = b_.function().constant(registers_[reg].value);
  if (whole && (registers_[reg].mask || bits == 0U || bits == ~0U)) {
    carried_.push_back({reg, Role::Mask, registers_.mask(reg)});
  }
}

void Loops::begin_loop(BlockId header, const LoopFacts& facts, const ScalarSet& live_in) {
  LoopFindings& findings = findings_[header];
  if (guesses_ != Guesses::All) findings = {true, true, true, findings.irregular};
  if (guesses_ == Guesses::None) findings.irregular.set();
  const Value entry_exec = context_.exec();
  const Open open{header, carried_.size(), entry_exec,
                  findings.writes_other_lanes ? Builder::kTrue : entry_exec,
                  choose_active_lanes(facts, findings)};
  open_.push_back(open);

  plan_exec(facts, findings, entry_exec);
  u32 planned_until = 0;
  facts.written.for_each([&](u32 reg) {
    if (is_vgpr(reg)) {
      carried_.push_back({reg, Role::Value, registers_.read(registers_[reg], open.lanes)});
    } else if (reg == isa::kScc) {
      if (live_in.has(reg)) carried_.push_back({reg, Role::Value, context_.scc()});
    } else if (reg >= isa::kExecLo) {
      if (reg >= isa::kExecLo + registers_.mask_size()) plan_number(reg, findings);
    } else if (reg >= planned_until) {
      planned_until = reg - reg % registers_.mask_size() + registers_.mask_size();
      plan_scalars(planned_until - registers_.mask_size(), facts, live_in, findings);
    }
  });
  for (u32 reg = kModeRegister; reg < kFirstSelector; ++reg) plan_number(reg, findings);
  if (context_.launch.stage == isa::HardwareStage::Ps) plan_number(kValidPixels, findings);
  for (u32 reg = kFirstSelector; facts.dispatches && reg < kJumpAddress; ++reg) {
    carried_.push_back({reg, Role::Value, registers_[reg].value});
  }

  b_.begin_loop();
  registers_.open_checkpoint();
  start_trip(std::span(carried_).subspan(open.first_carried), open);
  outer_lanes_.push_back(entry_exec);
  outer_lanes_.push_back(registers_.mask(open.active_lanes));
}

void Loops::start_trip(std::span<Carried> carried, const Open& open) {
  for (Carried& each : carried) {
    if (each.role == Role::Value || each.role == Role::Mask || each.role == Role::Shrinking) {
      each.phi = b_.loop_phi(each.initial, each.role == Role::Shrinking ? ir::kStillLooping : 0);
    }
  }
  Value exec = open.entry_exec;
  u32 last_number = ~0U;
  for (Carried& each : carried) {
    switch (each.role) {
      case Role::Shrinking: exec = each.start = b_.bit_and(open.entry_exec, each.phi); break;
      case Role::Active: each.start = exec; break;
      case Role::Departed: each.start = b_.bit_and(open.entry_exec, b_.bit_not(exec)); break;
      default: each.start = each.phi ? each.phi : each.initial;
    }
    if (is_vgpr(each.reg)) {
      registers_.write(each.reg, each.start, open.lanes);
    } else if (each.role == Role::Value || each.role == Role::Fixed) {
      registers_.set(each.reg, {.value = each.start});
      last_number = each.reg;
    } else if (last_number == each.reg + registers_.mask_size() - 1) {
      for (u8 half = 0; half < static_cast<u8>(registers_.mask_size()); ++half) {
        registers_.set(
            each.reg + half,
            {.value = registers_[each.reg + half].value, .mask = each.start, .half = half});
      }
    } else {
      registers_.set_mask(each.reg, each.start);
    }
  }
}

Value Loops::current(const Carried& carried, const Open& open) {
  const RegisterState& state = registers_[carried.reg];
  if (is_vgpr(carried.reg)) return registers_.read(state, open.lanes);
  if (carried.reg == isa::kScc) return context_.scc();
  if (carried.role == Role::Value || carried.role == Role::Fixed) return registers_.number(state);
  return registers_.mask(carried.reg);
}

/// Whether the next trip would start as was guessed.
bool Loops::holds(const Carried& carried, Value next, const Open& open, Bdd repeats) {
  if (carried.role == Role::Value || carried.role == Role::Mask) return true;
  if (carried.role == Role::Fixed) return next == carried.initial;
  analysis::Truth& truth = context_.masks.truth();
  BddTable& table = truth.table();
  const Bdd entry = truth.of(open.entry_exec);
  const Bdd exec = truth.of(registers_.mask(open.active_lanes));
  Bdd expected = entry;
  if (carried.role == Role::Shrinking) expected = table.both(entry, exec);
  if (carried.role == Role::Active) expected = exec;
  if (carried.role == Role::Departed) expected = table.both(entry, BddTable::negate(exec));
  return table.implies(repeats, table.same(truth.of(next), expected));
}

void Loops::end_loop(Value repeat, const ScalarSet& live_out) {
  const Open open = open_.back();
  LoopFindings& findings = findings_[open.header];
  const Bdd repeats = context_.masks.truth().of(repeat);
  for (const Carried& each : std::span(carried_).subspan(open.first_carried)) {
    const Value next = current(each, open);
    // On the way out of a loop EXEC may hold anything, but then no lane stays.
    const bool strays = each.role == Role::Shrinking && !context_.masks.implies(next, repeat);
    if (strays) {
      b_.set_next(each.phi, context_.masks.canonical(b_.bit_and(next, repeat)));
    } else if (each.phi) {
      const bool is_own = each.role != Role::Shrinking && each.reg < isa::kScalarRegisters &&
                          !live_out.has(each.reg);
      b_.set_next(each.phi, is_own ? known_on_repeating(next, each.phi, repeats) : next);
    }
    if (has_a_better_role(each, next, open, repeats)) guessed_wrong_ = true;
    if (holds(each, next, open, repeats)) continue;
    guessed_wrong_ = true;
    if (each.role == Role::FixedMask) findings.exec_changes = true;
    if (each.role == Role::Shrinking) findings.exec_grows = true;
    findings.irregular[each.reg] = true;
  }
  leave(open, repeat, live_out);
  carried_.truncate(open.first_carried);
  open_.pop_back();
  outer_lanes_.truncate(outer_lanes_.size() - 2);
}

/// A constant, or `phi` itself, if `next` is that whenever the loop goes round again.
Value Loops::known_on_repeating(Value next, Value phi, Bdd repeats) {
  // A flag that is carried as a number is then no ballot, which the per-lane proof would refuse.
  if (const ir::Inst word = b_[next]; word.op == Op::Ballot) {
    const Value mask = known_on_repeating(word.args[0], Builder::kFalse, repeats);
    return b_.op_imm(Op::Ballot, word.imm, mask);
  }
  if (b_.type_of(next) != ir::kBool) return next;
  analysis::Truth& truth = context_.masks.truth();
  BddTable& table = truth.table();
  const Bdd when_repeating = table.both(repeats, truth.of(next));
  for (const Value candidate : {Builder::kFalse, Builder::kTrue, phi}) {
    if (when_repeating == table.both(repeats, truth.of(candidate))) return candidate;
  }
  return next;
}

/// Notes a guess that was right, but hides what the per-lane proof needs. None is noted twice.
bool Loops::has_a_better_role(const Carried& carried, Value next, const Open& open, Bdd repeats) {
  if (guesses_ != Guesses::All) return false;
  LoopFindings& findings = findings_[open.header];
  // LLVM writes a jump that is always taken as a branch on EXEC.
  if (carried.role == Role::Shrinking && !findings.exec_changes && next == carried.start &&
      carried.reg == isa::kExecLo && repeats != Bdd::False) {
    return !std::exchange(findings.exec_stays, true);
  }
  // It also leaves a counter as some mask on the paths that end the loop.
  if (carried.role != Role::Mask || !registers_[carried.reg].spare_number()) return false;
  const auto body = std::span(b_.function().code).subspan(carried.phi.id);
  WorkBudget::spend(body.size());
  const auto reads_bits = [&](const ir::Inst& inst) {
    return inst.op == Op::Ballot && inst.args[0] == carried.phi;
  };
  if (findings.numbers[carried.reg] || std::ranges::none_of(body, reads_bits)) return false;
  findings.numbers[carried.reg] = true;
  return true;
}

/// A value from before the loop that `mask` equals when the loop ends, if there is an obvious one.
Value Loops::known_on_exit(Value mask, const Open& open, Bdd repeats) {
  analysis::Truth& truth = context_.masks.truth();
  BddTable& table = truth.table();
  for (const Value candidate : {Builder::kFalse, open.entry_exec, Builder::kTrue}) {
    const Bdd equal = table.same(truth.of(mask), truth.of(candidate));
    if (table.implies(BddTable::negate(repeats), equal)) return candidate;
  }
  return mask;
}

void Loops::leave(const Open& open, Value repeat, const ScalarSet& live_out) {
  analysis::Truth& truth = context_.masks.truth();
  BddTable& table = truth.table();
  const Bdd repeats = truth.of(repeat);
  changes_.clear();
  registers_.roll_back(changes_);

  WorkBudget::spend(8 * changes_.size());
  // For each change: the mask that lanes outside the loop keep, where they are known to keep one.
  SmallVector<Value> outside(changes_.size());
  for (size_t i = 0; i < changes_.size(); ++i) {
    auto& [reg, state] = changes_[i];
    if (is_vgpr(reg)) {
      if (!registers_.is_within(state, open.lanes)) {
        guessed_wrong_ = findings_[open.header].writes_other_lanes = true;
      }
      state = {.value = registers_.read(state, open.lanes)};
    } else if (!matters(reg, live_out)) {
      continue;
    } else if (reg == isa::kScc) {
      state = {.value = context_.condition_in(state)};
    } else if (reg >= kFirstFlag) {
      state.value = known_on_exit(state.value, open, repeats);
    } else if (state.mask) {
      state.mask = known_on_exit(state.mask, open, repeats);
      const Bdd others = BddTable::negate(truth.of(open.entry_exec));
      if (table.implies(others, BddTable::negate(truth.of(state.mask))))
        outside[i] = Builder::kFalse;
      for (const Carried& each : std::span(carried_).subspan(open.first_carried)) {
        if (each.role == Role::Mask && b_[each.phi].args[1] == state.mask &&
            table.implies(others, table.same(truth.of(state.mask), truth.of(each.phi)))) {
          outside[i] = each.initial;
        }
      }
    }
  }

  b_.end_loop(repeat);
  for (auto& [reg, state] : changes_) {
    if (!matters(reg, live_out)) continue;
    if (state.value) state.value = b_.exit(state.value);
    if (state.mask) state.mask = b_.exit(state.mask);
    if (!is_vgpr(reg) && state.spare_number()) state.below = b_.exit(state.spare_number()).id;
  }
  for (size_t i = 0; i < changes_.size(); ++i) {
    auto& [reg, state] = changes_[i];
    if (!matters(reg, live_out)) continue;
    if (outside[i])
      state.mask = context_.masks.canonical(b_.select(open.entry_exec, state.mask, outside[i]));
    if (is_vgpr(reg)) {
      registers_.write(reg, state.value, open.lanes);
    } else {
      registers_.set(reg, state);
    }
  }
}

}  // namespace relane::lift
