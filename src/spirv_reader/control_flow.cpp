// Structured SPIR-V to the IR's regions, which have no break, continue or return.
//
// Every block that an open construct may jump to has a flag. A jump sets that flag and does nothing
// more, so the lane falls out of its regions; the block is then read under `if (flag)`:
//
//     loop { a; if (c) break; b; } d;     do { a; if (!c) b; } while (!c); d;
//
// Variables and phis are cells, and each region ends with a phi for every cell that it changed.
#include <algorithm>
#include <set>

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

constexpr Value kTrue = ir::Builder::kTrue;
constexpr Value kFalse = ir::Builder::kFalse;
constexpr u32 kMaxNesting = 128;

std::vector<Id> successors(const Instruction& branch) {
  if (branch.opcode == spv::Op::OpBranch) return {branch[0]};
  if (branch.opcode == spv::Op::OpBranchConditional) return {branch[1], branch[2]};
  std::vector<Id> labels;
  for (u32 i = 1; branch.opcode == spv::Op::OpSwitch && i < branch.size(); i += 2)
    labels.push_back(branch[i]);
  return labels;
}

class BodyReader {
 public:
  explicit BodyReader(Context& c)
      : c_(c), phi_cells_(c.module.id_bound()), visits_(c.module.id_bound()) {}

  /// Gives the function's result.
  Values inline_function(Id function, std::span<const Id> arguments) {
    const Instruction* inst = &c_.module.definition(function);
    c_.require(inst->opcode == spv::Op::OpFunction, "a call is not to a function");
    c_.require(std::none_of(frames_.begin(), frames_.end(),
                            [&](const Frame& frame) { return frame.function == function; }),
               "a function calls itself");
    if (c_.failed()) return {};
    const size_t first_leaving = c_.leaving.size();
    frames_.push_back({function, targets_.size(), c_.cells.size()});
    const bool returns = c_.type(inst->type).kind != spv::Op::OpTypeVoid;
    const size_t result_size = frames_.back().result_size = returns ? add_cells(inst->type) : 0;
    for (const Id argument : arguments) {
      if (!c_.require((++inst)->opcode == spv::Op::OpFunctionParameter, "too many arguments"))
        break;
      c_.define(inst->result, c_.use(argument));
    }
    if (!c_.failed()) prepare_blocks(++inst);
    targets_.push_back({kReturn});
    if (!c_.failed()) read_from(inst->result);

    const auto result = c_.cells.begin() + static_cast<std::ptrdiff_t>(frames_.back().first_cell);
    Values values(result, result + static_cast<std::ptrdiff_t>(result_size));
    c_.cells.erase(result, c_.cells.end());
    c_.leaving.resize(first_leaving);
    frames_.pop_back();
    returned_ = close_target();
    return values;
  }

 private:
  static constexpr Id kReturn = 0;

  struct Target {
    Id label = 0;
    Value reached = kFalse;
    /// Some lane leaves the construct without coming here.
    bool bypassed = false;
  };
  struct Frame {
    Id function;
    size_t first_target;
    /// The result's cells come first.
    size_t first_cell;
    size_t result_size = 0;
  };
  /// What an If needs of the time before it and, later, of its first arm.
  struct Fork {
    Value condition;
    Values state;
    size_t first_leaving;
  };

  size_t add_cells(Id type) {
    const Values blank = c_.undefined(type);
    c_.cells.insert(c_.cells.end(), blank.begin(), blank.end());
    return blank.size();
  }

  void prepare_blocks(const Instruction* inst) {
    for (; inst->opcode != spv::Op::OpFunctionEnd && !c_.failed(); ++inst) {
      c_.spend(1);
      if (inst->opcode == spv::Op::OpLabel) visits_[inst->result] = 0;
      if (inst->opcode != spv::Op::OpPhi) continue;
      phi_cells_[inst->result] = static_cast<u32>(c_.cells.size());
      add_cells(inst->type);
    }
  }

  // The state that regions merge: the cells, then the flags.

  Values save_state() {
    Values state = c_.cells;
    for (const Target& target : targets_) state.push_back(target.reached);
    c_.spend(state.size());
    return state;
  }

  void load_state(const Values& state) {
    const size_t cells = state.size() - targets_.size();
    c_.cells.assign(state.begin(), state.begin() + static_cast<std::ptrdiff_t>(cells));
    for (size_t i = 0; i < targets_.size(); ++i) targets_[i].reached = state[cells + i];
  }

  /// Replaces each value that a closed region defined for later blocks.
  template <typename Export>
  void export_values(size_t first, size_t last, const Export& export_value) {
    for (size_t i = first; i < last; ++i) {
      Values& values = c_.entry(c_.leaving[i]).values;
      c_.spend(values.size());
      for (Value& value : values) value = export_value(value);
    }
  }

  Fork begin_fork(Value condition) {
    c_.b.begin_if(condition);
    return {condition, save_state(), c_.leaving.size()};
  }

  /// Reads the second arm, and merges the two.
  template <typename ReadElse>
  void end_fork(const Fork& fork, const ReadElse& read_else) {
    Values state = save_state();
    const size_t first_of_else = c_.leaving.size();
    load_state(fork.state);
    c_.b.begin_else();
    read_else();
    c_.b.end_if();
    const Values other = save_state();
    c_.require(other.size() == state.size(),
               "a variable is declared outside a function's first block");
    if (c_.failed()) return;

    const Values first_arm = state;
    const auto is_negation = [&](size_t i) { return first_arm[i] == kFalse && other[i] == kTrue; };
    for (size_t i = 0; i < state.size(); ++i) {
      if (!is_negation(i)) state[i] = c_.b.phi(state[i], other[i]);
    }
    const auto blank = [&](Value value) { return c_.b.undef(c_.b.type_of(value)); };
    export_values(fork.first_leaving, first_of_else,
                  [&](Value v) { return c_.b.phi(v, blank(v)); });
    export_values(first_of_else, c_.leaving.size(), [&](Value v) { return c_.b.phi(blank(v), v); });
    for (size_t i = 0; i < state.size(); ++i) {
      if (is_negation(i)) state[i] = c_.b.bit_not(fork.condition);
    }
    load_state(state);
  }

  /// Pops the innermost target, and says which lanes go on from it.
  Value close_target() {
    const Target target = targets_.back();
    targets_.pop_back();
    return target.bypassed || target.reached == kFalse ? target.reached : kTrue;
  }

  /// Leaves every construct from `first` inwards.
  void bypass(size_t first) {
    c_.spend(targets_.size() - first);
    for (size_t i = first; i < targets_.size(); ++i) targets_[i].bypassed = true;
  }

  /// False if `label` is not a target, and so is to be read next.
  bool jump(Id label) {
    c_.spend(targets_.size());
    for (size_t i = targets_.size(); i-- > frames_.back().first_target;) {
      if (targets_[i].label != label) continue;
      targets_[i].reached = kTrue;
      bypass(i + 1);
      return true;
    }
    return false;
  }

  std::span<Value> cells_at(size_t first, const Values& shape) {
    const bool fits = first + shape.size() <= c_.cells.size() &&
                      c_.same_types(shape, std::span(c_.cells).subspan(first, shape.size()));
    c_.require(fits, "a phi or a returned value has the wrong type");
    return fits ? std::span(c_.cells).subspan(first, shape.size()) : std::span<Value>();
  }

  void assign(size_t first, const Values& values) {
    const std::span<Value> cells = cells_at(first, values);
    std::copy_n(values.begin(), cells.size(), cells.begin());
  }

  const Instruction& label_of(Id id) {
    const Instruction& label = c_.module.definition(id);
    c_.require(label.opcode == spv::Op::OpLabel, "a branch is not to a label");
    return c_.failed() ? c_.module.instructions().end()[-2] : label;
  }

  /// Sets the phis of block `to`.
  void cross_edge(Id from, Id to) {
    using enum spv::Op;
    for (const Instruction* phi = &label_of(to) + 1;
         (phi->opcode == OpPhi || phi->opcode == OpLine || phi->opcode == OpNoLine) && !c_.failed();
         ++phi) {
      c_.spend(1 + phi->size());
      for (u32 i = 0; phi->opcode == OpPhi && i < phi->size(); i += 2) {
        if ((*phi)[i + 1] == from) assign(phi_cells_[phi->result], c_.values((*phi)[i]));
      }
    }
  }

  void follow_edge(Id from, Id to) {
    cross_edge(from, to);
    if (!c_.failed() && !jump(to)) read_from(to);
  }

  /// The part of a block from its merge instruction on, and the block's label.
  struct Ending {
    Id block;
    const Instruction* merge;
    const Instruction* branch;
  };

  /// Reads blocks until every lane has jumped to a target. `is_header` starts a loop's first trip.
  void read_from(Id label, bool is_header = false) {
    if (++nesting_ > kMaxNesting) {
      c_.fail(ErrorKind::LimitExceeded, "control flow and calls nest over {} deep", kMaxNesting);
    }
    std::vector<Fork> guards;
    const auto go_on_if = [&](Value lanes) {
      if (lanes != kTrue && lanes != kFalse) guards.push_back(begin_fork(lanes));
      return lanes != kFalse;
    };
    while (label != 0 && !c_.failed()) {
      const Ending ending = find_ending(label);
      if (c_.failed()) break;
      const bool loops = ending.merge && ending.merge->opcode == spv::Op::OpLoopMerge;
      if (loops && !is_header) {
        label = go_on_if(read_loop(ending)) ? (*ending.merge)[0] : 0;
      } else if (!read_block(ending, go_on_if)) {
        label = 0;
      } else if (ending.merge && !loops) {
        targets_.push_back({(*ending.merge)[0]});
        read_branch(ending);
        label = go_on_if(close_target()) ? (*ending.merge)[0] : 0;
      } else if (ending.branch->opcode == spv::Op::OpBranch) {
        cross_edge(label, (*ending.branch)[0]);
        label = (*ending.branch)[0];
      } else {
        read_branch(ending);
        label = 0;
      }
      is_header = false;
      if (label != 0 && jump(label)) label = 0;
    }
    for (; !guards.empty(); guards.pop_back()) end_fork(guards.back(), [] {});
    --nesting_;
  }

  Ending find_ending(Id label) {
    using enum spv::Op;
    const auto ends_block = [](spv::Op opcode) {
      return (opcode >= OpBranch && opcode <= OpUnreachable) || opcode == OpTerminateInvocation ||
             opcode == OpFunctionEnd;
    };
    const Instruction* branch = &label_of(label) + 1;
    for (; !ends_block(branch->opcode); ++branch) c_.spend(1);
    c_.spend(branch->size());
    const bool merges = branch[-1].opcode == OpLoopMerge || branch[-1].opcode == OpSelectionMerge;
    c_.require(!merges || branch[-1][0] != 0, "a construct has no merge block");
    return {label, merges ? branch - 1 : nullptr, branch};
  }

  /// Reads up to the ending. False if no lane gets there.
  template <typename GoOnIf>
  bool read_block(const Ending& ending, const GoOnIf& go_on_if) {
    c_.require(visits_[ending.block]++ == 0, "the control flow is not structured");
    const Instruction* end = ending.merge ? ending.merge : ending.branch;
    for (const Instruction* inst = &label_of(ending.block) + 1; inst < end && !c_.failed();
         ++inst) {
      c_.visit(*inst);
      if (inst->opcode == spv::Op::OpPhi) {
        const std::span<Value> cells = cells_at(phi_cells_[inst->result], c_.undefined(inst->type));
        c_.define({cells.begin(), cells.end()});
      } else if (inst->opcode != spv::Op::OpFunctionCall) {
        read_instruction(c_, *inst);
      } else if (c_.require(inst->size() > 0, "a call has no function")) {
        const Values result = inline_function((*inst)[0], inst->operands.subspan(1));
        c_.visit(*inst);
        if (!result.empty()) c_.define(result);
        if (!c_.failed() && !go_on_if(returned_)) return false;
      }
    }
    c_.visit(*ending.branch);
    return !c_.failed();
  }

  void read_branch(const Ending& ending) {
    using enum spv::Op;
    const Instruction& branch = *ending.branch;
    switch (branch.opcode) {
      case OpBranch: return follow_edge(ending.block, branch[0]);
      case OpBranchConditional: {
        if (branch[1] == branch[2]) return follow_edge(ending.block, branch[1]);
        const Fork fork = begin_fork(c_.scalar(branch[0], ir::kBool));
        follow_edge(ending.block, branch[1]);
        return end_fork(fork, [&] { follow_edge(ending.block, branch[2]); });
      }
      case OpSwitch: return read_switch(ending);
      case OpReturnValue:
        assign(frames_.back().first_cell, c_.values(branch[0], frames_.back().result_size));
        [[fallthrough]];
      case OpReturn: jump(kReturn); return;
      case OpKill:
      case OpTerminateInvocation: return kill();
      case OpUnreachable: return bypass(0);
      default: c_.require(false, "a block has no end");
    }
  }

  /// A lane that has to stay a helper goes on from the end of the innermost construct.
  void kill() {
    demote(c_);
    if (!c_.survives_kills) return bypass(0);
    c_.cells[kKilledCell] = targets_.back().reached = kTrue;
  }

  /// The case that case `start` falls into, or 0. `cases` is sorted.
  Id fall_through(Id start, const std::vector<Id>& cases) {
    std::set<Id> seen{start};
    for (std::vector<Id> open{start}; !open.empty() && !c_.failed();) {
      const Id label = open.back();
      open.pop_back();
      if (label != start && std::binary_search(cases.begin(), cases.end(), label)) return label;
      c_.spend(targets_.size());
      if (std::any_of(targets_.begin(), targets_.end(),
                      [&](const Target& t) { return t.label == label; }))
        continue;
      for (const Id next : successors(*find_ending(label).branch)) {
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return 0;
  }

  /// Each case comes after the one that it falls into.
  std::vector<Id> ordered_cases(const Instruction& branch) {
    std::vector<Id> cases = successors(branch);
    std::sort(cases.begin(), cases.end());
    cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
    std::vector<Id> ordered;
    std::set<Id> placed;
    for (const Id first : cases) {
      std::vector<Id> chain;
      for (Id label = first; label != 0 && placed.insert(label).second;
           label = fall_through(label, cases)) {
        chain.push_back(label);
      }
      ordered.insert(ordered.end(), chain.rbegin(), chain.rend());
    }
    return ordered;
  }

  /// A case falls through by setting the flag of one that is read later.
  void read_switch(const Ending& ending) {
    const Instruction& branch = *ending.branch;
    const Value selector = c_.scalar(branch[0], ir::kB32);
    const size_t first_case = targets_.size();
    for (const Id label : ordered_cases(branch)) {
      c_.spend(branch.size());
      if (c_.failed()) break;
      // The default is taken unless a case goes elsewhere.
      const bool is_default = label == branch[1];
      Value matches = kFalse;
      for (u32 i = 2; i < branch.size(); i += 2) {
        if ((branch[i + 1] == label) == is_default) continue;
        matches = c_.b.bit_or(matches, c_.b.eq(selector, branch[i]));
      }
      cross_edge(ending.block, label);
      targets_.push_back({label, is_default ? c_.b.bit_not(matches) : matches, true});
    }
    while (targets_.size() > first_case) {
      const Id label = targets_.back().label;
      const Fork fork = begin_fork(close_target());
      if (!c_.failed() && !jump(label)) read_from(label);
      end_fork(fork, [] {});
    }
  }

  /// Says which lanes reach the loop's merge block.
  Value read_loop(const Ending& header) {
    const Id continuing = (*header.merge)[1];
    const size_t first_leaving = c_.leaving.size();
    targets_.push_back({(*header.merge)[0]});
    c_.b.begin_loop();
    c_.spend(c_.cells.size());
    for (Value& cell : c_.cells) cell = c_.b.loop_phi(cell);
    const Values phis = c_.cells;

    // A continue block with one way in needs no flag: it is read where that way leads.
    const bool shared = continuing != header.block && c_.module.branches_to(continuing) > 1;
    targets_.push_back({header.block});
    if (shared) targets_.push_back({continuing});
    read_from(header.block, true);
    if (const Value lanes = shared ? close_target() : kFalse; lanes == kTrue) {
      read_from(continuing);
    } else if (lanes != kFalse) {
      const Fork fork = begin_fork(lanes);
      read_from(continuing);
      end_fork(fork, [] {});
    }
    const Value repeats = c_.b.bit_and(close_target(), c_.is_sound());

    c_.require(phis.size() == c_.cells.size(), "a variable is declared in a loop");
    for (size_t i = 0; i < phis.size() && !c_.failed(); ++i) c_.b.set_next(phis[i], c_.cells[i]);
    c_.b.end_loop(repeats);
    const auto exit = [&](Value value) { return c_.b.exit(value); };
    Values state = save_state();
    std::transform(state.begin(), state.end(), state.begin(), exit);
    load_state(state);
    export_values(first_leaving, c_.leaving.size(), exit);
    return close_target();
  }

  Context& c_;
  /// By id: a phi's first cell.
  std::vector<u32> phi_cells_;
  /// By label: how often this call has read the block.
  std::vector<u32> visits_;
  std::vector<Target> targets_;
  std::vector<Frame> frames_;
  /// The lanes that came back from the latest call.
  Value returned_;
  u32 nesting_ = 0;
};

}  // namespace

void read_body(Context& c, Id function) { BodyReader(c).inline_function(function, {}); }

}  // namespace relane::spirv_reader
