#include "lift/jumps/jump_targets.hpp"

#include <deque>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <utility>

#include "isa/decode/decoder.hpp"
#include "isa/text/disassembler.hpp"
#include "lift/jumps/target_lister.hpp"
#include "lift/jumps/term_registers.hpp"
#include "support/error.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

class JumpTracer {
 public:
  JumpTracer(CodeMap& code, const Shader& shader, const isa::Launch& launch)
      : code_(code),
        shader_(shader),
        terms_(code.own_code()),
        registers_(terms_, launch),
        lister_(code, terms_) {}

  Result<Jumps> run() {
    frames_.push_back({.entry = shader_.entry});
    reach({0, shader_.entry}, registers_.save());
    while (!pending_.empty() || resume_unfinished()) {
      const CodePlace place = *pending_.begin();
      pending_.erase(pending_.begin());
      if (const auto visited = visit(place); !visited) return pass_on(visited);
    }
    Jumps jumps;
    for (auto& [place, jump] : jumps_) {
      if (jump.targets.frames.empty() && !jump.recurses)
        return untraceable(*code_.decode(place.offset));
      jumps.emplace_hint(jumps.end(), place, std::move(jump.targets));
    }
    return jumps;
  }

 private:
  /// One inlined call.
  struct Frame {
    CodePlace call;
    u32 entry = 0;
    u32 return_offset = 0;
    u32 depth = 0;
  };
  /// Where a run of instructions starts. A call or an indirect jump is a run by itself.
  struct Label {
    TermState state;
    u32 visits = 0;
    /// Of its run, when it was first visited.
    u32 end = 0;
  };
  /// What is known so far of one call or indirect jump.
  struct JumpState {
    JumpTargets targets;
    /// The term that was last listed.
    std::optional<Term> listed;
    /// It may go to any address that has escaped.
    bool is_open = false;
    bool lists_to_the_end = false;
    /// Some candidate was left out, since it can't be inlined.
    bool recurses = false;
    size_t escapes_taken = 0;
  };
  /// A callee before the rest of its caller, and a loop before what follows it.
  struct VisitOrder {
    bool operator()(CodePlace x, CodePlace y) const {
      return x.frame != y.frame ? x.frame > y.frame : x.offset < y.offset;
    }
  };

  static bool transfers(const isa::Instruction& instruction) {
    const isa::Flow flow = instruction.info().flow;
    return flow == isa::Flow::Call || flow == isa::Flow::Jump;
  }

  static tl::unexpected<Error> untraceable(const isa::Instruction& jump) {
    return isa::fail_at(jump, ErrorKind::Unsupported,
                        "the target is not an address that the shader makes, an entry of a table "
                        "in the code, or user data whose value and memory were given");
  }

  void reach(CodePlace place, const TermState& state) {
    /// After this many visits, joins keep only code addresses, or a loop's counter would be
    /// followed trip by trip.
    constexpr u32 kPreciseVisits = 2;
    WorkBudget::spend(32 + 2 * state.scalars.size());
    const auto [found, is_new] = labels_.try_emplace(place);
    Label& label = found->second;
    if (is_new) label.state = state;
    if (is_new || join_states(terms_, label.state, state, label.visits > kPreciseVisits)) {
      pending_.insert(place);
    }
  }

  /// Finds more work at a fixed point: the rest of one table of unknown length, or else the open
  /// jumps, if more addresses have escaped. False if there is none.
  bool resume_unfinished() {
    if (!unfinished_tables_.empty()) {
      JumpState& jump = jumps_[unfinished_tables_.front()];
      jump.lists_to_the_end = true;
      jump.listed.reset();
      pending_.insert(unfinished_tables_.front());
      unfinished_tables_.pop_front();
    } else if (!open_jumps_.empty() && lister_.escaped_targets().size() > escapes_offered_) {
      escapes_offered_ = lister_.escaped_targets().size();
      pending_.insert(open_jumps_.begin(), open_jumps_.end());
    }
    return !pending_.empty();
  }

  Result<void> visit(CodePlace start) {
    /// Runs end at these boundaries, so that a new label has little to go over again.
    constexpr u32 kRunBytes = 256;
    const auto found = labels_.find(start);
    registers_.restore(found->second.state);
    const bool is_first_visit = found->second.visits++ == 0;
    u32 end = (start.offset / kRunBytes + 1) * kRunBytes;
    if (const auto next = std::next(found);
        next != labels_.end() && next->first.frame == start.frame) {
      end = std::min(end, next->first.offset);
    }
    u32 count = 0;
    u32 offset = start.offset;
    std::optional<isa::Instruction> last;
    run_.clear();
    isa::Repertoire unused;
    isa::decode_run(code_.own_code(), offset, end, kRunBytes, code_.dialect(), run_, unused);
    while (offset < end && !last) {
      WorkBudget::spend(16);
      // What is left is called code, or an error.
      if (count == run_.size()) {
        const auto decoded = code_.decode(offset);
        if (!decoded) return pass_on(decoded);
        run_.push_back(*decoded);
      }
      const isa::Instruction& instruction = run_[count];
      if (count > 0 && transfers(instruction)) break;
      ++count;
      offset = instruction.next_offset();
      if (instruction.info().flow == isa::Flow::Next) {
        registers_.execute(instruction);
      } else {
        last = instruction;
      }
    }
    if (is_first_visit) note_run(found, offset, count);
    if (instruction_count_ > kMaxInstructions) return tl::unexpected(too_many_instructions());
    if (last) return transfers(*last) ? transfer(start, *last) : branch(start.frame, *last);
    reach({start.frame, offset}, registers_.save());
    return {};
  }

  void note_run(std::pmr::map<CodePlace, Label>::iterator label, u32 end, u32 count) {
    const auto [frame, begin] = label->first;
    lister_.note_code(begin, end);
    label->second.end = end;
    const auto before = label == labels_.begin() ? label : std::prev(label);
    const bool was_counted =
        before != label && before->first.frame == frame && before->second.end > begin;
    if (was_counted) label->second.end = before->second.end;
    instruction_count_ += was_counted ? 0 : count;
  }

  Result<void> branch(u32 frame, const isa::Instruction& instruction) {
    const isa::Flow flow = instruction.info().flow;
    if (flow == isa::Flow::End) return {};
    if (auto checked = code_.check_branch(instruction); !checked) return checked;
    registers_.execute(instruction);
    const TermState before = registers_.save();
    const auto follow = [&](u32 offset, bool taken) {
      if (instruction.src[0].kind != isa::OperandKind::Scc) return reach({frame, offset}, before);
      registers_.restore(before);
      registers_.assume_scc(taken == (instruction.opcode == isa::Opcode::s_cbranch_scc1));
      reach({frame, offset}, registers_.save());
    };
    if (isa::is_fork(instruction.opcode)) {
      note_resume({frame, static_cast<u32>(instruction.branch_target())});
      note_resume({frame, instruction.next_offset()});
    }
    follow(static_cast<u32>(instruction.branch_target()), true);
    if (flow == isa::Flow::Conditional) follow(instruction.next_offset(), false);
    return {};
  }

  /// Any join may go on at either side of any fork of its function.
  void note_resume(CodePlace place) {
    if (!resumes_.insert(place).second) return;
    WorkBudget::spend(joins_.size());
    pending_.insert(joins_.begin(), joins_.end());
  }

  Result<void> transfer(CodePlace place, const isa::Instruction& instruction) {
    const bool goes_on = instruction.info().family == isa::Family::System;
    auto found = goes_on ? find_fork_targets(place, instruction) : find_targets(place, instruction);
    if (!found) return found;
    registers_.execute(instruction);
    const TermState state = registers_.save();
    for (const auto& [offset, frame] : jumps_[place].targets.frames) reach({frame, offset}, state);
    return {};
  }

  Result<void> find_fork_targets(CodePlace place, isa::Instruction instruction) {
    JumpTargets& targets = jumps_[place].targets;
    targets.frames.emplace(instruction.next_offset(), place.frame);
    if (instruction.opcode == isa::Opcode::s_cbranch_join) {
      joins_.insert(place);
      WorkBudget::spend(resumes_.size());
      for (const CodePlace resume : resumes_) {
        if (resume.frame == place.frame) targets.frames.emplace(resume.offset, resume.frame);
      }
      return {};
    }
    instruction.src[0] = instruction.src[1];
    if (auto found = find_targets(place, instruction); !found) return found;
    for (const auto& [offset, frame] : targets.frames) note_resume({frame, offset});
    return {};
  }

  Result<void> find_targets(CodePlace place, const isa::Instruction& instruction) {
    const bool is_new = !jumps_.contains(place);
    JumpState& jump = jumps_[place];
    const auto target = sure_target(instruction);
    if (!target) return pass_on(target);
    if (*target) {
      if (auto added = add_target(place, instruction, **target); !added) return added;
      jump.targets.proved = is_new ? jump.targets.frames.size() == 1 : jump.targets.proved;
    } else {
      // No address of code in guest memory is known to the shader, so none can be compared.
      if (jump.targets.proved && CodeMap::starts_window(jump.targets.frames.begin()->first)) {
        return untraceable(instruction);
      }
      jump.targets.proved = false;
      return add_candidates(place, instruction);
    }
    return {};
  }

  Result<std::optional<u32>> sure_target(const isa::Instruction& instruction) {
    using Kind = Terms::Kind;
    if (!instruction.src[0].present()) {
      if (const auto checked = code_.check_branch(instruction); !checked) return pass_on(checked);
      return static_cast<u32>(instruction.branch_target());
    }
    const Term low_term = registers_.read(instruction, instruction.src[0], 0);
    const Term high_term = registers_.read(instruction, instruction.src[0], 1);
    if (low_term.unproved != 0 || high_term.unproved != 0) return std::nullopt;
    const Terms::Node low = terms_[low_term];
    const Terms::Node high = terms_[high_term];
    if (low.kind == Kind::Low && high.kind == Kind::High && low.a == high.a) {
      if (low.a < shader_.code.size() || low.b != 0) return low.a & ~3U;
      return isa::fail_at(instruction, ErrorKind::InvalidInput,
                          "the jump's target is outside the code");
    }
    std::optional<u32> window;
    if (low.kind == Kind::Number && high.kind == Kind::Number) {
      window = code_.open_window(join_halves(low.a, high.a), {});
    } else if (low.kind != Kind::UserData || high.kind != Kind::UserData || high.a != low.a + 1) {
      return std::nullopt;
    } else if (const auto words = shader_.user_data; high.a < words.size()) {
      window = code_.open_window(join_halves(words[low.a], words[high.a]), low.a);
    }
    if (!window && code_.called().size() == CodeMap::kMostWindows) {
      return isa::fail_at(instruction, ErrorKind::LimitExceeded,
                          fmt::format("more than {} pieces of code are called in guest memory",
                                      CodeMap::kMostWindows));
    }
    if (!window) return untraceable(instruction);
    return window;
  }

  Result<void> add_candidates(CodePlace place, const isa::Instruction& instruction) {
    JumpState& jump = jumps_[place];
    const Term address = registers_.read(instruction, instruction.src[0]);
    std::vector<u32> offsets;
    if (std::exchange(jump.listed, address) != address) {
      const TargetLister::Listing& listing = lister_.list(address, jump.lists_to_the_end);
      if (listing.is_unlistable) return untraceable(instruction);
      if (listing.is_too_long) {
        return isa::fail_at(instruction, ErrorKind::LimitExceeded,
                            fmt::format("the table has more than {} entries", kMaxTableEntries));
      }
      if (listing.has_more) unfinished_tables_.push_back(place);
      offsets = listing.offsets;
      has_guessed_ |= listing.is_open || (address.unproved != 0 && offsets.size() > 1);
      if (listing.is_open && !std::exchange(jump.is_open, true)) {
        open_jumps_.push_back(place);
        if (place.frame != 0 && instruction.info().flow == isa::Flow::Jump) {
          offsets.push_back(frames_[place.frame].return_offset);
        }
      }
    }
    if (jump.is_open) {
      const std::vector<u32>& escaped = lister_.escaped_targets();
      for (; jump.escapes_taken < escaped.size(); ++jump.escapes_taken) {
        const u32 offset = escaped[jump.escapes_taken];
        const auto starts_there = [&](const Frame& frame) { return frame.entry == offset; };
        if (instruction.info().flow == isa::Flow::Call && find_frame(place, starts_there)) {
          jump.recurses = true;
        } else {
          offsets.push_back(offset);
        }
      }
    }
    for (const u32 offset : offsets) {
      if (auto added = add_target(place, instruction, offset); !added) return added;
    }
    return {};
  }

  /// The innermost of the calls that lead to `place` for which `wanted` holds.
  template <typename Wanted>
  const Frame* find_frame(CodePlace place, Wanted wanted) const {
    WorkBudget::spend(frames_[place.frame].depth);
    for (u32 frame = place.frame; frame != 0; frame = frames_[frame].call.frame) {
      if (wanted(frames_[frame])) return &frames_[frame];
    }
    return nullptr;
  }

  Result<void> add_target(CodePlace place, const isa::Instruction& instruction, u32 offset) {
    JumpState& jump = jumps_[place];
    if (jump.targets.frames.contains(offset)) return {};
    u32 frame = place.frame;
    const bool calls = instruction.info().flow == isa::Flow::Call;
    const auto returns_there = [&](const Frame& each) {
      // A function may start right after a call that never returns.
      return each.return_offset == offset && (!calls || each.entry != offset);
    };
    if (const Frame* left = find_frame(place, returns_there)) {
      frame = left->call.frame;
    } else if (calls) {
      const u32 depth = frames_[frame].depth + 1;
      const auto is_this_call = [&](const Frame& each) {
        return each.call.offset == place.offset && each.entry == offset;
      };
      if (depth > kMaxCallDepth || find_frame(place, is_this_call)) {
        // Only a wrong candidate may have led here. So the target is left out, and recursion that
        // is real becomes a fault at run time.
        jump.recurses = has_guessed_;
        if (jump.recurses) return {};
        return isa::fail_at(instruction, ErrorKind::LimitExceeded,
                            fmt::format("calls recurse, or nest more than {} deep", kMaxCallDepth));
      }
      frame = static_cast<u32>(frames_.size());
      frames_.push_back({place, offset, instruction.next_offset(), depth});
    }
    jump.targets.frames.emplace(offset, frame);
    return {};
  }

  CodeMap& code_;
  const Shader& shader_;
  Terms terms_;
  TermRegisters registers_;
  TargetLister lister_;
  SmallVector<isa::Instruction, 1> run_;
  std::vector<Frame> frames_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::map<CodePlace, Label> labels_{&memory_};
  std::set<CodePlace, VisitOrder> pending_;
  std::pmr::map<CodePlace, JumpState> jumps_{&memory_};
  std::deque<CodePlace> unfinished_tables_;
  std::vector<CodePlace> open_jumps_;
  std::set<CodePlace> joins_;
  std::set<CodePlace> resumes_;
  size_t escapes_offered_ = 0;
  /// Some jump has candidates that it may never go to.
  bool has_guessed_ = false;
  u32 instruction_count_ = 0;
};

}  // namespace

Error too_many_instructions() {
  return fail(ErrorKind::LimitExceeded, "more than {} instructions, with calls inlined",
              kMaxInstructions)
      .value();
}

Result<Jumps> find_jump_targets(CodeMap& code, const Shader& shader, const isa::Launch& launch) {
  return JumpTracer(code, shader, launch).run();
}

}  // namespace relane::lift
