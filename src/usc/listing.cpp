#include <fmt/core.h>

#include "relane/usc.hpp"
#include "support/error.hpp"
#include "usc/binary.hpp"

namespace relane::usc {

Result<std::string> listing(std::span<const std::byte> code) {
  return decode(code).map([](const DecodedProgram& program) { return disassemble(program); });
}

Result<std::string> annotated_listing(const Program& program) {
  Result<std::string> text = listing(program.code);
  const Result<std::string> preamble = listing(program.preamble.code);
  if (!text || !preamble) return pass_on(text ? preamble : text);
  if (!preamble->empty()) {
    *text += fmt::format("// preamble: {} groups, {} temporaries\n{}", program.preamble.groups,
                         program.preamble.temporaries, *preamble);
  }
  const Statistics& counts = program.statistics;
  *text += fmt::format(
      "// groups: {} ({} arithmetic, {} bitwise, {} memory, {} texture, {} iteration, {} output, "
      "{} control)\n",
      program.groups, counts.arithmetic, counts.bitwise, counts.memory, counts.texture,
      counts.iteration, counts.output, counts.control);
  *text += fmt::format(
      "// registers: {} temporaries, {} vertex inputs, {} coefficients, {} shareds\n",
      program.temporaries, program.registers_in(RegisterFile::VertexInput),
      program.registers_in(RegisterFile::Coefficient), program.registers_in(RegisterFile::Shared));
  *text += fmt::format("// spills: {} stores, {} loads, {} bytes; scratch: {} bytes\n",
                       counts.spill_stores, counts.spill_loads, program.spill_bytes,
                       program.scratch_bytes);
  *text +=
      fmt::format("// path: shortest {} groups, longest {} groups; loops, each taken once: {}\n",
                  counts.shortest_path, counts.longest_path, counts.loops);
  return text;
}

}  // namespace relane::usc
