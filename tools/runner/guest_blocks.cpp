#include "runner/guest_blocks.hpp"

#include <map>
#include <set>

#include "isa/decode/decoder.hpp"

namespace relane::runner {
namespace {

std::vector<u32> successors_of(const isa::Instruction& instruction) {
  const auto target = static_cast<u32>(instruction.branch_target());
  switch (instruction.info().flow) {
    case isa::Flow::Branch: return {target};
    case isa::Flow::Conditional: return {instruction.next_offset(), target};
    case isa::Flow::Jump:
    case isa::Flow::End: return {};
    default: return {instruction.next_offset()};
  }
}

}  // namespace

std::vector<GuestBlock> find_guest_blocks(const container::StoredShader& program,
                                          std::span<const u32> more_roots,
                                          size_t most_instructions) {
  std::map<u32, isa::Instruction> found;
  std::set<u32> branch_targets;
  std::vector<u32> pending(more_roots.begin(), more_roots.end());
  pending.push_back(program.entry);
  while (!pending.empty() && found.size() < most_instructions) {
    const u32 offset = pending.back();
    pending.pop_back();
    if (found.contains(offset)) continue;
    const auto instruction = isa::decode(*program.code, offset, {program.arch, program.wave_size});
    if (!instruction) continue;
    found.emplace(offset, *instruction);
    for (const u32 next : successors_of(*instruction)) {
      pending.push_back(next);
      if (next != instruction->next_offset()) branch_targets.insert(next);
    }
  }

  std::vector<GuestBlock> blocks;
  for (const auto& [offset, instruction] : found) {
    const bool runs_on = !blocks.empty() && blocks.back().successors == std::vector{offset};
    if (!runs_on || branch_targets.contains(offset)) blocks.emplace_back();
    blocks.back().instructions.push_back(instruction);
    blocks.back().successors = successors_of(instruction);
  }
  return blocks;
}

}  // namespace relane::runner
