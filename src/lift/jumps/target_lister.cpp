#include "lift/jumps/target_lister.hpp"

#include <algorithm>

#include "lift/jumps/jump_targets.hpp"
#include "support/bytes.hpp"
#include "support/work.hpp"

namespace relane::lift {

void TargetLister::note_code(u32 begin, u32 end) {
  if (begin >= CodeMap::kFirstWindow) return;
  if (is_code_.size() < end / 4) is_code_.resize(end / 2);
  std::fill(is_code_.begin() + begin / 4, is_code_.begin() + end / 4, true);
}

/// Whether all that direct branches lead to from `offset` is what an assembler could have written.
bool TargetLister::looks_like_code(u32 offset) {
  std::vector<u32> pending{offset};
  std::vector<u32> passed;
  bool good = true;
  while (good && !pending.empty()) {
    const u32 at = pending.back();
    pending.pop_back();
    WorkBudget::spend(32);
    if (!holds(code_.own_code(), at, 4) || passed.size() > kMaxInstructions) {
      good = false;
    } else if (const auto [verdict, is_new] = verdicts_.try_emplace(at, true); !is_new) {
      good = verdict->second;
    } else {
      passed.push_back(at);
      const auto instruction = code_.decode(at);
      good = instruction && !instruction->stray_bits && load_le<u32>(code_.own_code(), at) != 0 &&
             instruction->opcode != isa::Opcode::s_code_end;
      const isa::Flow flow = good ? instruction->info().flow : isa::Flow::End;
      if (flow == isa::Flow::Branch || flow == isa::Flow::Conditional) {
        pending.push_back(static_cast<u32>(instruction->branch_target()));
      }
      if (flow == isa::Flow::Next || flow == isa::Flow::Conditional) {
        pending.push_back(instruction->next_offset());
      }
    }
  }
  if (good) return true;
  // Data may branch into real code, so what was passed is left undecided.
  for (const u32 at : passed) verdicts_.erase(at);
  verdicts_[offset] = false;
  return false;
}

bool TargetLister::is_branch(u32 offset) {
  const auto instruction = code_.decode(offset);
  return instruction && instruction->info().flow == isa::Flow::Branch;
}

const TargetLister::Listing& TargetLister::list(Term address, bool to_the_end) {
  const auto [found, is_new] = listings_.try_emplace({u32{address.id}, to_the_end});
  if (is_new) found->second = list(address, to_the_end, false);
  return found->second;
}

TargetLister::Listing TargetLister::list(Term address, bool to_the_end, bool has_escaped) {
  /// An index need not start at zero, and one in bytes takes four steps to an entry.
  constexpr u32 kMostMissesAtStart = 16;
  Listing listing;
  std::set<u32> own_starts;
  bool goes_on = true;
  for (u32 nth = 0; goes_on && nth < 4 * kMaxTableEntries; ++nth) {
    goes_on = false;
    for (const Candidate& each : terms_.candidates(address, nth)) {
      const bool in_table = each.entry != Candidate::kNoTable;
      listing.is_open |= !each.in_code || each.is_pointer;
      // A table of pointers may have holes.
      goes_on |= in_table && !each.in_code && each.indexed &&
                 (!each.unbounded || nth < kMostMissesAtStart);
      if (!each.in_code || (nth > 0 && !each.indexed) || (has_escaped && each.is_link)) continue;
      const u32 offset = each.bits & ~3U;
      if (has_escaped && nth == 0 && !looks_like_code(offset)) unscanned_data_.push_back(offset);
      if (has_escaped && each.indexed && !in_table) continue;
      if (nth == 0 && in_table && each.indexed) {
        own_starts.insert(each.entry);
        table_starts_.insert(each.entry);
      }
      bool fits = each.is_link || (looks_like_code(offset) && !is_known_code(each.entry));
      if (each.unbounded && in_table) {
        fits &= (own_starts.contains(each.entry) || !table_starts_.contains(each.entry)) &&
                load_le<u32>(code_.own_code(), each.entry) != 0;
      } else if (each.unbounded) {
        fits = fits && is_branch(offset);
        listing.is_unlistable |= nth == 0 && !fits;
      }
      if (fits) listing.offsets.push_back(offset);
      if (!each.unbounded) {
        goes_on |= each.indexed && (fits || !is_known_code(each.entry)) &&
                   (in_table || offset < code_.own_code().size());
      } else if (fits) {
        (to_the_end ? goes_on : listing.has_more) = true;
      } else {
        goes_on |= in_table && listing.offsets.empty() && nth < kMostMissesAtStart;
      }
    }
  }
  listing.is_too_long = goes_on;
  std::ranges::sort(listing.offsets);
  listing.offsets.erase(std::ranges::unique(listing.offsets).begin(), listing.offsets.end());
  return listing;
}

void TargetLister::note_escape(u32 offset) {
  if (escaped_offsets_.insert(offset).second) escaped_targets_.push_back(offset);
}

/// Nothing says how large the object at `start` is, so it is taken to end where its pointers do.
void TargetLister::scan_for_pointers(u32 start) {
  constexpr u32 kWidestGap = 256;
  u32 end = start + kWidestGap;
  for (u32 at = start; at < end && holds(code_.own_code(), at, 8) && !is_known_code(at); at += 4) {
    WorkBudget::spend();
    const std::optional<u32> target = terms_.pointer_at(at);
    if (!target) continue;
    if (!scanned_.insert(at).second) return;
    if (looks_like_code(*target)) {
      note_escape(*target);
      end = at + kWidestGap;
    } else {
      unscanned_data_.push_back(*target);
    }
  }
}

const std::vector<u32>& TargetLister::escaped_targets() {
  for (; escapes_listed_ < terms_.escaped().size(); ++escapes_listed_) {
    for (const u32 offset : list(terms_.escaped()[escapes_listed_], true, true).offsets) {
      note_escape(offset);
    }
  }
  while (!unscanned_data_.empty()) {
    const u32 start = unscanned_data_.back();
    unscanned_data_.pop_back();
    scan_for_pointers(start);
  }
  return escaped_targets_;
}

}  // namespace relane::lift
