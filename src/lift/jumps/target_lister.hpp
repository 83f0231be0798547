#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "lift/flow/code_map.hpp"
#include "lift/jumps/terms.hpp"

namespace relane::lift {

/// Turns the term of a jump's address into offsets that hold code. A shader's bytes do not say what
/// is code and where a table ends, so this judges by how they look.
class TargetLister {
 public:
  struct Listing {
    std::vector<u32> offsets;
    /// The address may also be one that has escaped.
    bool is_open = false;
    /// It stopped at the first entry of a table that has no known end.
    bool has_more = false;
    /// The address lies at a distance into the code that can't be listed.
    bool is_unlistable = false;
    bool is_too_long = false;
  };

  TargetLister(CodeMap& code, const Terms& terms) : code_(code), terms_(terms) {}

  /// No table runs into these bytes.
  void note_code(u32 begin, u32 end);
  /// Tables without an end are best listed last, when what follows them is known.
  const Listing& list(Term address, bool to_the_end);
  /// The code at the addresses that have escaped so far, but for those that calls return to, and
  /// the code that data at those addresses points at.
  const std::vector<u32>& escaped_targets();

 private:
  Listing list(Term address, bool to_the_end, bool has_escaped);
  void note_escape(u32 offset);
  void scan_for_pointers(u32 start);
  bool looks_like_code(u32 offset);
  bool is_branch(u32 offset);
  bool is_known_code(u32 offset) const {
    return offset / 4 < is_code_.size() && is_code_[offset / 4];
  }

  CodeMap& code_;
  const Terms& terms_;
  /// For each dword.
  std::vector<bool> is_code_;
  std::set<u32> table_starts_;
  /// Each inlined copy of a jump asks for the same.
  std::map<std::pair<u32, bool>, Listing> listings_;
  /// The verdicts of looks_like_code.
  std::map<u32, bool> verdicts_;
  size_t escapes_listed_ = 0;
  std::vector<u32> escaped_targets_;
  std::set<u32> escaped_offsets_;
  /// Escaped addresses that are not code.
  std::vector<u32> unscanned_data_;
  std::set<u32> scanned_;
};

}  // namespace relane::lift
