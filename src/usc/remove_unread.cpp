#include <algorithm>

#include "usc/accesses.hpp"
#include "usc/code.hpp"

namespace relane::usc {

void remove_unread(Code& code) {
  std::vector<i32> reads(code.range_of.size());
  const auto count_reads = [&](const Group& group, i32 change) {
    for_each_access(group, [&](Register reg, u32 count, bool written) {
      if (written || reg.bank != Bank::Virtual) return;
      for (u32 i = 0; i < count; ++i) reads[reg.index + i] += change;
    });
  };
  for (const Statement& statement : code.statements) count_reads(statement.group, 1);

  const auto is_unread = [&](Statement& statement) {
    Group& group = statement.group;
    if (group.atomic || (!group.results[0] && !group.results[1])) return false;
    const u32 count = accesses_of(group).result_count;
    for (std::optional<Register>& result : group.results) {
      if (!result || result->bank != Bank::Virtual) continue;
      const auto first = reads.begin() + result->index;
      if (std::all_of(first, first + count, [](i32 number) { return number == 0; })) result.reset();
    }
    return !group.results[0] && !group.results[1];
  };
  auto kept = code.statements.rbegin();
  for (auto statement = code.statements.rbegin(); statement != code.statements.rend();
       ++statement) {
    const Group whole = statement->group;
    if (is_unread(*statement)) {
      count_reads(whole, -1);
    } else {
      *kept++ = *statement;
    }
  }
  code.statements.erase(code.statements.begin(), kept.base());
}

}  // namespace relane::usc
