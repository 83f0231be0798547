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
  for (const Step& step : code.steps) count_reads(step.group, 1);

  const auto is_unread = [&](Step& step) {
    Group& group = step.group;
    if (!group.results[0] && !group.results[1]) return false;
    const u32 count = accesses_of(group).result_count;
    for (std::optional<Register>& result : group.results) {
      if (!result || result->bank != Bank::Virtual) continue;
      const auto first = reads.begin() + result->index;
      if (std::all_of(first, first + count, [](i32 number) { return number == 0; })) result.reset();
    }
    return !group.results[0] && !group.results[1];
  };
  auto kept = code.steps.rbegin();
  for (auto step = code.steps.rbegin(); step != code.steps.rend(); ++step) {
    const Group whole = step->group;
    if (is_unread(*step)) {
      count_reads(whole, -1);
    } else {
      *kept++ = *step;
    }
  }
  code.steps.erase(code.steps.begin(), kept.base());
}

}  // namespace relane::usc
