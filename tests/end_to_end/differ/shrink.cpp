#include "end_to_end/differ/shrink.hpp"

#include <algorithm>
#include <utility>

namespace relane::test {
namespace {

RandomProgram without_statement(RandomProgram program, u32 statement, bool keep_bodies) {
  auto& lines = program.lines;
  const auto is_own = [&](const ProgramLine& line) { return line.statement == statement; };
  const auto first = std::find_if(lines.begin(), lines.end(), is_own);
  if (keep_bodies || first == lines.end()) {
    std::erase_if(lines, is_own);
  } else {
    lines.erase(first, std::find_if(lines.rbegin(), lines.rend(), is_own).base());
  }
  return program;
}

}  // namespace

RandomProgram shrink(RandomProgram program,
                     const std::function<bool(const RandomProgram&)>& fails) {
  const u32 last = std::ranges::max(program.lines, {}, &ProgramLine::statement).statement;
  for (std::size_t before = 0; before != program.lines.size();) {
    before = program.lines.size();
    for (u32 statement = 1; statement <= last; ++statement) {
      std::size_t size_tried = program.lines.size();
      for (const bool keep_bodies : {false, true}) {
        RandomProgram smaller = without_statement(program, statement, keep_bodies);
        if (std::exchange(size_tried, smaller.lines.size()) == smaller.lines.size()) break;
        if (!fails(smaller)) continue;
        program = std::move(smaller);
        break;
      }
    }
  }
  return program;
}

}  // namespace relane::test
