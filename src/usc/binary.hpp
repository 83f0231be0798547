// Between groups, bytes and text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "relane/error.hpp"
#include "usc/isa.hpp"

namespace relane::usc {

/// Appends a group's bytes, or says which of its operands no form can hold.
Result<void> encode(const Group& group, std::vector<std::byte>& out);

struct DecodedProgram {
  std::vector<Group> groups;
  /// Where each group starts, then where the last one ends.
  std::vector<u32> offsets;

  /// The group that the branch in group `from` goes to, unless it lands on none.
  std::optional<u32> branch_target(u32 from) const;
};

/// Reads any bytes. An operation that is not in the table is an error with its offset.
Result<DecodedProgram> decode(std::span<const std::byte> code);

/// One group, in the notation of Mesa's listings.
std::string disassemble(const Group& group);
/// A numbered line for each group. What that notation leaves out follows in a comment.
std::string disassemble(const DecodedProgram& program);

}  // namespace relane::usc
