#include "lift/flow/walk.hpp"

#include "ir/fault.hpp"
#include "isa/hardware_registers.hpp"
#include "isa/text/disassembler.hpp"
#include "lift/families.hpp"
#include "lift/flow/arms.hpp"
#include "lift/flow/branches.hpp"
#include "lift/flow/hidden_branches.hpp"
#include "lift/register_arrays.hpp"
#include "lift/stages/adjusted_inputs.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

constexpr size_t kWorkPerInstruction = 8;

u32 expected_size(const FlowGraph& graph) {
  return static_cast<u32>(graph.instructions.size() * 2 + graph.blocks.size() * 8 + 32);
}

class Walker {
 public:
  Walker(const Shader& shader, const isa::Launch& launch, const StructuredCode& structured,
         FindingsByLoop& findings, Guesses guesses)
      : structured_(structured),
        context_(shader, launch, structured.placement, expected_size(structured.graph),
                 structured.structure.flag_count),
        b_(context_.b),
        arms_(context_, outer_lanes_),
        loops_(context_, outer_lanes_, findings, guesses) {}

  Round run() {
    start_wave(context_);
    adjust_inputs(context_);
    const auto plan = plan_register_arrays(structured_.graph, context_.launch);
    if (plan) context_.arrays = &arrays_.emplace(context_, *plan);
    const std::span<const Statement> statements = structured_.structure.statements;
    for (size_t i = 0; i < statements.size() && !round_.refusal; ++i) i = take(statements, i);
    round_.guessed_wrong = loops_.guessed_wrong();
    round_.function = b_.finish();
    round_.truth = context_.masks.release_truth();
    return std::move(round_);
  }

 private:
  /// The Else or EndIf that ends the arm which `statements[i]` begins.
  static size_t end_of_arm(std::span<const Statement> statements, size_t i) {
    for (u32 depth = 0;;) {
      const Statement::Kind kind = statements[++i].kind;
      if (depth == 0 && (kind == Statement::Kind::Else || kind == Statement::Kind::EndIf)) return i;
      if (kind == Statement::Kind::If) ++depth;
      if (kind == Statement::Kind::EndIf) --depth;
    }
  }

  Value take_flag(u32 flag) {
    const Value value = context_.registers[kFirstFlag + flag].value;
    context_.registers.set(kFirstFlag + flag, {.value = Builder::kFalse});
    return value;
  }

  /// Returns the last statement dealt with: an arm that can never run is skipped.
  size_t take(std::span<const Statement> statements, size_t i) {
    const Statement& statement = statements[i];
    const Value condition = conditions_.empty() ? Value{} : conditions_.back();
    switch (statement.kind) {
      case Statement::Kind::Block: lift_block(statement.block); break;
      case Statement::Kind::If: {
        const Value reached = take_flag(structured_.structure.reach_flag[statement.block]);
        conditions_.push_back(reached);
        if (reached == Builder::kFalse) return end_of_arm(statements, i);
        if (reached == Builder::kTrue) break;
        arms_.begin_if(reached, statement.live);
        if (arrays_) arrays_->begin_if();
        break;
      }
      case Statement::Kind::Else:
        if (condition == Builder::kTrue) return end_of_arm(statements, i) - 1;
        arms_.begin_else(statement.live);
        if (arrays_) arrays_->begin_else();
        break;
      case Statement::Kind::EndIf:
        if (b_[condition].op != Op::Const) arms_.end_if(statement.live);
        if (b_[condition].op != Op::Const && arrays_) arrays_->end_if();
        conditions_.pop_back();
        break;
      case Statement::Kind::Loop: {
        const LoopFacts& facts = structured_.facts.loops.at(statement.block);
        loops_.begin_loop(statement.block, arrays_ ? arrays_->begin_loop(facts) : facts,
                          structured_.facts.live[statement.block]);
        break;
      }
      case Statement::Kind::EndLoop:
        loops_.end_loop(take_flag(structured_.structure.repeat_flag[statement.block]),
                        statement.live);
        break;
    }
    return i;
  }

  void lift_block(BlockId id) {
    const Block& block = structured_.graph.blocks[id];
    WorkBudget::spend(kWorkPerInstruction * (block.count + 1));
    const auto code = structured_.graph.code_of(block);
    if (structured_.probe == nullptr) context_.block_end = code.data() + code.size();
    context_.live_after_block = {};
    for (const BlockId next : block.successors())
      context_.live_after_block |= structured_.facts.live[next];
    Value taken = Builder::kTrue;
    const bool takes_runs = !arrays_ && structured_.probe == nullptr;
    const isa::Instruction* const end = code.data() + code.size();
    for (const isa::Instruction* next = code.data(); next != end; ++next) {
      if (next->plain && takes_runs) {
        next = lift_plain_run(context_, next, end);
      } else if (const Value condition = lift_one(block, *next)) {
        taken = condition;
      }
      if (b_.is_full()) [[unlikely]] {
        context_.refuse("the translation grows too large", ErrorKind::LimitExceeded);
      }
      if (const auto& refusal = context_.refusal()) {
        round_.refusal = isa::fail_at(*next, refusal->kind, refusal->message).value();
        return;
      }
    }
    if (arrays_) arrays_->end_block();
    leave(id, block, taken);
  }

  /// Returns the condition of a branch that has one.
  Value lift_one(const Block& block, const isa::Instruction& instruction) {
    if (instruction.opcode == isa::Opcode::s_waitcnt && instruction.traits().counts_stores_apart)
      return {};
    if (instruction.opcode == isa::Opcode::s_icache_inv) round_.refetches_code = true;
    b_.set_offset(instruction.offset);
    if (arrays_) arrays_->begin_instruction(instruction);
    const isa::Flow flow = instruction.info().flow;
    if (flow == isa::Flow::Conditional) return lift_condition(context_, instruction);
    if (flow == isa::Flow::Next) {
      lift_instruction(context_, instruction);
      if (structured_.probe != nullptr) log_results(context_, *structured_.probe, instruction);
    } else {
      if (block.exit == BlockExit::Indirect) select_target(instruction);
      lift_link(context_, instruction);
    }
    return {};
  }

  static u32 register_of(Selector selector) { return kFirstSelector + static_cast<u32>(selector); }

  void select_target(const isa::Instruction& jump) {
    Registers& registers = context_.registers;
    const Value address = lift_jump_address(context_, jump);
    registers.set(kJumpAddress, {.value = b_.low(address)});
    registers.set(kJumpAddress + 1, {.value = b_.high(address)});
    registers.set(register_of(Selector::Target), {.value = offset_in_code(context_, address)});
  }

  void report_stray_jump(u32 offset) {
    const Registers& registers = context_.registers;
    b_.set_offset(offset);
    ir::report_fault(b_, FaultKind::UnknownJumpTarget, context_.initial_exec,
                     b_.pack(registers[kJumpAddress].value, registers[kJumpAddress + 1].value));
  }

  void leave(BlockId id, const Block& block, Value taken) {
    const Value selector = context_.registers[register_of(block.selector)].value;
    if (block.exit == BlockExit::Astray) report_stray_jump(block.value);
    if (block.exit == BlockExit::Select) {
      context_.registers.set(register_of(block.selector), {.value = b_.constant(block.value)});
    }
    if (block.exit == BlockExit::Dispatch) taken = b_.eq(selector, block.value);
    if (block.exit == BlockExit::Bisect) taken = b_.below(selector, block.value);
    if (block.exit == BlockExit::Meet) taken = b_.op(Op::GroupAny, b_.ne(selector, block.value));
    if (block.exit == BlockExit::TakeTurns) {
      context_.registers.set(register_of(block.selector),
                             {.value = take_turns(context_, selector)});
    }
    if (block.exit == BlockExit::SkipVectors) {
      taken = b_.ne(b_.field(context_.registers[kFlowMode].value, isa::kVectorSkipBit, 1), 0);
    }
    if (block.next[0] == block.next[1]) taken = Builder::kTrue;
    if (block.next[0] != kNoBlock) follow(id, block.next[0], taken, true);
    if (block.next[1] != kNoBlock && block.next[1] != block.next[0])
      follow(id, block.next[1], taken, false);
  }

  void follow(BlockId from, BlockId to, Value condition, bool holds) {
    const bool goes_back =
        structured_.forest.places[to].rank <= structured_.forest.places[from].rank;
    const u32 flag =
        (goes_back ? structured_.structure.repeat_flag : structured_.structure.reach_flag)[to];
    if (flag == kNoFlag) return;
    const Value taken = context_.masks.canonical(holds ? condition : b_.bit_not(condition));
    context_.registers.set(kFirstFlag + flag, {.value = taken});
  }

  const StructuredCode& structured_;
  Context context_;
  Builder& b_;
  SmallVector<Value> outer_lanes_;
  Arms arms_;
  Loops loops_;
  SmallVector<Value> conditions_;
  std::optional<RegisterArrays> arrays_;
  Round round_;
};

}  // namespace

Round walk(const Shader& shader, const isa::Launch& launch, const StructuredCode& structured,
           FindingsByLoop& findings, Guesses guesses) {
  return Walker(shader, launch, structured, findings, guesses).run();
}

}  // namespace relane::lift
