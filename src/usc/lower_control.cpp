// A lane runs while its mask counter is zero. An If adds one to the counter of the lanes that skip
// it, and a loop two, as in PCO; a region that no lane runs is jumped over. A short If with nothing
// nested in it needs none of that: its groups take the predicate as their condition.
#include <algorithm>
#include <utility>

#include "usc/code.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

constexpr u32 kIfDepth = 1;
constexpr u32 kLoopDepth = 2;
constexpr size_t kMostPredicated = 8;

class ControlLowerer {
 public:
  ControlLowerer(const Code& code, Register counter)
      : statements_(code.statements), counter_(counter) {}

  LinearCode lower() {
    out_.groups.reserve(statements_.size() + statements_.size() / 4 + 1);
    for (size_t at = 0; at < statements_.size(); ++at) {
      const Statement& statement = statements_[at];
      switch (statement.marker) {
        case Marker::None: append(statement.group); break;
        case Marker::If: begin_if(statement, can_predicate(at)); break;
        case Marker::Else: begin_else(statements_[at + 1].marker == Marker::EndIf); break;
        case Marker::EndIf: end_if(); break;
        case Marker::Loop: begin_loop(); break;
        case Marker::Break: leave_loop(statement); break;
        case Marker::EndLoop: end_loop(); break;
      }
    }
    finish();
    out_.shortest_path = here() - off_path_.shortest;
    out_.longest_path = here() - off_path_.longest;
    return std::move(out_);
  }

 private:
  /// A number of groups, for each of the two paths.
  struct Paths {
    u32 shortest = 0;
    u32 longest = 0;
  };
  struct Fork {
    Paths arm_start;
    Paths first_arm;
  };

  Paths so_far() const { return {here() - off_path_.shortest, here() - off_path_.longest}; }
  Paths arm_so_far() const {
    const Paths start = forks_.back().arm_start;
    return {so_far().shortest - start.shortest, so_far().longest - start.longest};
  }

  u32 here() const { return static_cast<u32>(out_.groups.size()); }

  void append(Group group) {
    if (!group.is(Opcode::Wait) && predicate_ != Condition::Enabled) group.condition = predicate_;
    if (group.is(Opcode::Branch)) group.phases[kPhase0].set(Field::Offset, here() + 1);
    if (group.is(Opcode::DirectIterate)) {
      group.phases[kPhase0].set(Field::Target, group.sources[3]->index);
      group.sources[3].reset();
    }
    out_.groups.push_back(group);
  }

  bool can_predicate(size_t at) const {
    size_t length = 0;
    // Feedback is always predicated, so that a task in which every lane discards still gives it.
    bool feeds_back = false;
    while (statements_[++at].marker != Marker::EndIf) {
      const Statement& statement = statements_[at];
      if (statement.marker == Marker::Else) continue;
      if (statement.marker != Marker::None || statement.group.is(Opcode::Mutex)) return false;
      feeds_back |=
          statement.group.is(Opcode::AlphaFeedback) || statement.group.is(Opcode::DepthFeedback);
      ++length;
    }
    return length <= kMostPredicated || feeds_back;
  }

  void mask(Opcode opcode, u32 adjust, When when = When::Always) {
    // The first mask operation is outside every region, so all lanes pass through it.
    if (!out_.uses_mask_counter) {
      out_.uses_mask_counter = true;
      mask(Opcode::MaskStart, kIfDepth);
      out_.groups.back().sources[0] = kZero;
    }
    Group group =
        make_group(Shape::Control, {opcode, {{Field::Adjust, adjust}, {Field::When, when}}},
                   {.s0 = counter_, .s3 = kZero}, counter_);
    group.condition = Condition::EveryLane;
    out_.groups.push_back(group);
  }

  void skip_if_no_lanes() {
    skips_.push_back(here());
    out_.groups.push_back(
        make_group(Shape::Control, {Opcode::Branch, {{Field::Lanes, Lanes::None}}}, {}));
  }

  /// Makes the innermost skip land here, and gives the group after it.
  u32 land_skip() {
    const u32 skip = skips_.back();
    skips_.pop_back();
    out_.groups[skip].phases[kPhase0].set(Field::Offset, here());
    return skip + 1;
  }

  void begin_if(const Statement& statement, bool predicated) {
    append(statement.group);
    if (predicated) {
      predicate_ = statement.on_zero ? Condition::Predicate : Condition::NotPredicate;
      return;
    }
    mask(Opcode::MaskStart, kIfDepth, statement.on_zero ? When::Predicate : When::NotPredicate);
    skip_if_no_lanes();
    forks_.push_back({so_far()});
  }

  void begin_else(bool empty) {
    if (predicate_ != Condition::Enabled) {
      predicate_ =
          predicate_ == Condition::Predicate ? Condition::NotPredicate : Condition::Predicate;
    } else if (!empty) {
      forks_.back().first_arm = arm_so_far();
      land_skip();
      mask(Opcode::MaskElse, kIfDepth);
      skip_if_no_lanes();
      forks_.back().arm_start = so_far();
    }
  }

  void end_if() {
    if (std::exchange(predicate_, Condition::Enabled) != Condition::Enabled) return;
    const Paths one = forks_.back().first_arm;
    const Paths other = arm_so_far();
    forks_.pop_back();
    off_path_.shortest += std::max(one.shortest, other.shortest);
    off_path_.longest += std::min(one.longest, other.longest);
    land_skip();
    mask(Opcode::MaskEnd, kIfDepth);
  }

  void begin_loop() {
    mask(Opcode::MaskStart, kLoopDepth);
    skip_if_no_lanes();
  }

  void leave_loop(const Statement& statement) {
    append(statement.group);
    mask(Opcode::MaskSet, 0, statement.on_zero ? When::Predicate : When::NotPredicate);
    out_.groups.back().sources[2] = find_constant(kLoopDepth);
  }

  void end_loop() {
    const u32 body = land_skip();
    mask(Opcode::MaskLoop, kLoopDepth);
    out_.groups.push_back(
        make_group(Shape::Control, {Opcode::Branch, {{Field::Offset, body}}}, {}));
    out_.groups.back().condition = Condition::Predicate;
  }

  void finish() {
    const auto can_end = [](const Group& group) {
      return group.unit != Unit::Control && group.condition == Condition::Enabled;
    };
    if (out_.groups.empty() || !can_end(out_.groups.back())) {
      out_.groups.push_back(make_group(Shape::Control, Opcode::Nop, {}));
    }
    out_.groups.back().ends = true;
  }

  const std::vector<Statement>& statements_;
  Register counter_;
  LinearCode out_;
  /// The condition of the groups in a predicated If.
  Condition predicate_ = Condition::Enabled;
  /// For each open region, the branch that jumps over it.
  std::vector<u32> skips_;
  std::vector<Fork> forks_;
  /// The groups so far that each path jumps over.
  Paths off_path_;
};

}  // namespace

LinearCode lower_control(const Code& code, Register mask_counter) {
  return ControlLowerer(code, mask_counter).lower();
}

}  // namespace relane::usc
