#include "usc/code.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

bool copies_to_temporary(const Statement& statement) {
  return is_copy(statement.group) && statement.group.results[0]->bank == Bank::Temporary &&
         !statement.group.sources[0]->is_indexed();
}

/// Makes `first` do the work of `second` too: as one more repeat, or in its idle phase.
bool absorb(Group& first, const Group& second) {
  const Register source = *first.sources[0];
  const Register target = *first.results[0];
  const Register next_source = *second.sources[0];
  const Register next_target = *second.results[0];
  const u32 distance = std::max(source.index, target.index) - std::min(source.index, target.index);
  if (next_source == source + first.repeat && next_target == target + first.repeat &&
      first.repeat < kMaxRepeat && source.bank != Bank::Special &&
      (source.bank != target.bank || distance > first.repeat)) {
    ++first.repeat;
    return true;
  }
  if (first.repeat != 1 || next_source == target || next_target == target) return false;
  first = make_group(Shape::CopyPair, {}, {.s0 = source, .s3 = next_source}, target, next_target);
  return true;
}

}  // namespace

void merge_copies(Code& code) {
  size_t kept = 0;
  for (const Statement& statement : code.statements) {
    if (copies_to_temporary(statement)) {
      if (statement.group.sources[0] == statement.group.results[0]) continue;
      if (kept != 0 && copies_to_temporary(code.statements[kept - 1]) &&
          absorb(code.statements[kept - 1].group, statement.group)) {
        continue;
      }
    }
    code.statements[kept++] = statement;
  }
  code.statements.resize(kept);
}

}  // namespace relane::usc
