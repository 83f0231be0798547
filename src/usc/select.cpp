// The walk over a function, with its control flow and the operations that only rename words.
#include <fmt/core.h>

#include <algorithm>

#include "usc/stage_selector.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

/// The instructions of kind `op` that follow a marker, among which constants may lie.
std::vector<Value> run_after(const ir::Function& function, u32 marker, Op op) {
  std::vector<Value> found;
  for (u32 id = marker + 1; id < function.size(); ++id) {
    if (function.code[id].op == op) {
      found.push_back({id});
    } else if (!ir::is_constant(function.code[id].op)) {
      break;
    }
  }
  return found;
}

/// The words of operand `side` of each phi, end to end.
std::vector<Register> incoming_words(const Selector& s, std::span<const Value> phis, u32 side) {
  std::vector<Register> all;
  for (const Value phi : phis) {
    for (const Register word : s.words(s.function[phi].args[side])) all.push_back(word);
  }
  return all;
}

void assign_phis(Selector& s, std::span<const Value> phis, std::span<const Register> words) {
  u32 next = 0;
  for (const Value phi : phis) {
    for (const Register target : s.words(phi)) s.copy(target, words[next++]);
  }
}

/// Ends an arm of an If, or enters a loop: the first way into each phi also makes its registers.
void leave_for_phis(Selector& s, std::span<const Value> phis, u32 side) {
  for (const Value phi : side == 0 ? phis : phis.first(0)) {
    std::vector<Register> words(s.word_count(phi));
    for (Register& word : words) word = s.code.new_range();
    s.define(phi, words);
  }
  assign_phis(s, phis, incoming_words(s, phis, side));
}

void end_loop(Selector& s, const ir::Inst& inst) {
  const Selector::Truth repeats = s.truth_of(inst.args[0]);
  s.mark(Marker::Break, {repeats.word, !repeats.on_zero});
  // One phi may feed another, so all are read before any is written.
  const std::vector<Value> phis = run_after(s.function, inst.imm, Op::LoopPhi);
  std::vector<Register> next = incoming_words(s, phis, 1);
  for (Register& word : next) {
    if (word.bank == Bank::Virtual) word = s.variable(word);
  }
  assign_phis(s, phis, next);
  s.mark(Marker::EndLoop);
}

bool select_control(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  switch (inst.op) {
    case Op::If: s.mark(Marker::If, s.truth_of(inst.args[0])); break;
    case Op::Else:
      leave_for_phis(s, run_after(s.function, inst.imm, Op::Phi), 0);
      s.mark(Marker::Else);
      break;
    case Op::EndIf:
      leave_for_phis(s, run_after(s.function, value.id, Op::Phi), 1);
      s.mark(Marker::EndIf);
      break;
    case Op::Loop:
      leave_for_phis(s, run_after(s.function, value.id, Op::LoopPhi), 0);
      s.mark(Marker::Loop);
      break;
    case Op::EndLoop: end_loop(s, inst); break;
    case Op::Phi:
    case Op::LoopPhi: break;
    default: return false;
  }
  return true;
}

bool select_renaming(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  std::vector<Register> words;
  switch (inst.op) {
    case Op::Const:
    case Op::Undef: return true;
    // A lane that has left a loop keeps the registers of its last trip.
    case Op::Exit:
    case Op::Aligned:
    case Op::Pack:
    case Op::Compose:
      for (const Value part : inst.args) {
        for (u32 i = 0; part && i < s.word_count(part); ++i) words.push_back(s.word(part, i));
      }
      break;
    case Op::Low: words = {s.word(inst.args[0], 0)}; break;
    case Op::High: words = {s.word(inst.args[0], 1)}; break;
    case Op::Component:
      for (u32 i = 0; i < s.word_count(value); ++i) {
        words.push_back(s.word(inst.args[0], inst.imm * s.word_count(value) + i));
      }
      break;
    default: return false;
  }
  s.define(value, words);
  return true;
}

bool uses_doubles(const ir::Function& function, const ir::Inst& inst) {
  return (ir::has(inst.op, ir::kTakesFloat) && function[inst.args[0]].type == ir::kB64) ||
         (ir::has(inst.op, ir::kGivesFloat) && inst.type == ir::kB64);
}

}  // namespace

Result<Selection> select(const ir::Function& function, RegisterMap& registers,
                         const Options& options) {
  Selector s(function, registers, options);
  StageSelector stage(s);
  stage.begin();
  for (Value value{1}; value.id < function.size() && !s.error; ++value.id) {
    const ir::Inst& inst = function[s.current = value];
    if (uses_doubles(function, inst)) {
      s.refuse("64-bit floats");
    } else if (inst.op == Op::Barycentric || inst.op == Op::InterpolateI) {
      s.refuse("barycentric weights, which the hardware lacks");
    } else if (!select_renaming(s, value) && !select_arithmetic(s, value) &&
               !select_control(s, value) && !stage.select(value) && !select_memory(s, value) &&
               !select_state(s, value)) {
      s.refuse(fmt::format("the operation {}", ir::info(inst.op).name));
    }
    if (std::max(s.code.statements.size(), s.code.range_of.size()) > kMaxStatements) {
      s.fail(ErrorKind::LimitExceeded,
             fmt::format("the shader has over {} groups or values", kMaxStatements));
    }
  }
  s.current = {};
  if (!s.error) stage.end();
  if (s.error) return tl::unexpected(*s.error);
  return Selection{std::move(s.code), std::move(s.program)};
}

}  // namespace relane::usc
