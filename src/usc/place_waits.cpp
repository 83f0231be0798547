// Each of the two counters tracks one operation at a time. Only reads overlap each other:
// anything that writes memory is waited for before the next access, and waits for the last.
#include "usc/accesses.hpp"
#include "usc/code.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

bool only_reads(const Group& group) {
  return group.is(Opcode::Load) || group.is(Opcode::Iterate) ||
         (group.is(Opcode::Sample) && !group.phases[kBackEnd].has(Field::WritesTexel));
}

/// Whether `later` touches a register that `earlier` will write, or writes one that it may read.
bool clashes(const Group& earlier, const Group& later) {
  bool found = false;
  for_each_access(earlier, [&](Register a, u32 a_count, bool a_written) {
    for_each_access(later, [&](Register b, u32 b_count, bool b_written) {
      // An operand that goes through an index register reads that too.
      const bool overlaps =
          a.is_indexed() || (a.index < b.index + b_count && b.index < a.index + a_count);
      found |= (a_written || b_written) && a.bank == b.bank && overlaps;
    });
  });
  return found;
}

class WaitPlacer {
 public:
  std::vector<Statement> place(const std::vector<Statement>& statements) {
    statements_.reserve(statements.size() + statements.size() / 4);
    for (const Statement& statement : statements) append(statement);
    wait(0);
    wait(1);
    return std::move(statements_);
  }

 private:
  void append(Statement statement) {
    Group& group = statement.group;
    if (group.is(Opcode::Wait)) return wait(0), wait(1);
    const bool asynchronous = asynchronous_operation(group) != nullptr;
    for (u32 counter = 0; counter < in_flight_.size(); ++counter) {
      const std::optional<Group>& running = in_flight_[counter];
      if (!running) continue;
      const bool ordered = asynchronous && !(only_reads(*running) && only_reads(group));
      const bool finishes = group.is(Opcode::EmitAndEndTask) ||
                            group.is(Opcode::WriteEmitAndEndTask) || group.is(Opcode::Mutex) ||
                            group.overlap_check;
      if (statement.marker != Marker::None || ordered || finishes || clashes(*running, group)) {
        wait(counter);
      }
    }
    if (!asynchronous) return statements_.push_back(statement);

    // Feedback has no field for a counter, and always finds the first one free.
    const u32 counter = !in_flight_[0] ? 0 : !in_flight_[1] ? 1 : 1 - newest_;
    wait(counter);
    if (group.is(Opcode::DirectIterate) && drained_at_ != statements_.size()) drain_pipeline();
    group.phases[group.unit == Unit::Control ? kPhase0 : kBackEnd].set(Field::Counter, counter);
    in_flight_[newest_ = counter] = group;
    statements_.push_back(statement);
    if (group.is(Opcode::DirectIterate)) {
      drain_pipeline();
      wait(counter);
      drained_at_ = statements_.size();
    }
  }

  /// A direct iteration bypasses the pipeline, so PCO holds its wait back behind a branch on a
  /// fresh predicate. It does the same before one whose target may be in use.
  void drain_pipeline() {
    statements_.push_back({.group = make_group(Shape::RefreshPredicate, {}, {})});
    for (const Condition condition : {Condition::Predicate, Condition::NotPredicate}) {
      statements_.push_back({.group = make_group(Shape::Control, Opcode::Branch, {})});
      statements_.back().group.condition = condition;
    }
  }

  void wait(u32 counter) {
    if (!in_flight_[counter]) return;
    in_flight_[counter].reset();
    statements_.push_back(
        {.group = make_group(Shape::Control, {Opcode::Wait, {{Field::Counter, counter}}}, {})});
  }

  std::vector<Statement> statements_;
  std::array<std::optional<Group>, 2> in_flight_;
  u32 newest_ = 0;
  size_t drained_at_ = 0;
};

}  // namespace

void place_waits(Code& code) { code.statements = WaitPlacer().place(code.statements); }

}  // namespace relane::usc
