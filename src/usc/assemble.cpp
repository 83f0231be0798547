#include <algorithm>

#include "support/error.hpp"
#include "usc/binary.hpp"
#include "usc/code.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {

Result<std::vector<std::byte>> assemble(std::vector<Group> groups) {
  constexpr size_t kCacheLine = 8;
  std::vector<std::byte> bytes;
  std::vector<u32> offsets;
  for (Group& group : groups) {
    offsets.push_back(static_cast<u32>(bytes.size()));
    Result<void> done = validate(group).and_then([&] { return encode(group, bytes); });
    // The last group must start and end on a line of the instruction cache.
    if (done && offsets.size() + 2 > groups.size() && bytes.size() % kCacheLine != 0) {
      group.padding = static_cast<u8>((kCacheLine - bytes.size() % kCacheLine) / 2);
      bytes.resize(offsets.back());
      done = encode(group, bytes);
    }
    if (!done) return pass_on(done);
  }

  // A branch's size does not depend on its offset.
  std::vector<std::byte> patch;
  for (size_t i = 0; i < groups.size(); ++i) {
    if (!groups[i].is(Opcode::Branch)) continue;
    Operation& branch = groups[i].phases[kPhase0];
    branch.set(Field::Offset, (offsets[branch.get(Field::Offset)] - offsets[i]) >> 1);
    patch.clear();
    if (const Result<void> done = encode(groups[i], patch); !done) return pass_on(done);
    std::copy(patch.begin(), patch.end(), bytes.begin() + offsets[i]);
  }
  return bytes;
}

}  // namespace relane::usc
