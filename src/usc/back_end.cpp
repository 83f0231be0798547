#include "usc/back_end.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "usc/descriptors.hpp"
#include "usc/selector.hpp"
#include "usc/spill.hpp"

namespace relane::usc {
namespace {

struct Fitted {
  LinearCode linear;
  u32 temporaries = 0;
};

std::optional<Fitted> fit(const Code& code, u32 limit) {
  std::optional<Allocation> allocation = allocate_registers(code, limit);
  if (!allocation) return std::nullopt;
  merge_copies(allocation->code);
  place_waits(allocation->code);
  Fitted fitted{lower_control(allocation->code, {Bank::Temporary, allocation->temporaries})};
  fitted.temporaries = allocation->temporaries + (fitted.linear.uses_mask_counter ? 1 : 0);
  if (fitted.temporaries > limit) return std::nullopt;
  return fitted;
}

/// Ranges leave gaps between them, so each try that fails leaves more room.
Result<Fitted> fit_or_spill(const Code& code, u32 limit, RegisterMap& registers, Program& program) {
  if (std::optional<Fitted> fitted = fit(code, limit)) return *std::move(fitted);
  const u32 room = std::max(limit, 1U) - 1;
  for (const u32 quarters : {4, 3, 2, 0}) {
    Result<Spilled> spilled =
        spill(code, room * quarters / 4, registers.used(RegisterFile::Shared));
    if (!spilled) return pass_on(spilled);
    std::optional<Fitted> fitted = fit(spilled->code, limit);
    if (!fitted) continue;
    program.spill_bytes = spilled->bytes;
    program.statistics.spill_stores = spilled->stores;
    program.statistics.spill_loads = spilled->loads;
    return *std::move(fitted);
  }
  return fail(ErrorKind::LimitExceeded, "one instruction needs more than {} temporary registers",
              limit);
}

u32& count_for(const Group& group, Statistics& statistics) {
  const Opcode back_end = group.phases[kBackEnd].opcode;
  if (group.is(Opcode::Iterate) || group.is(Opcode::DirectIterate)) return statistics.iteration;
  if (group.unit == Unit::Control) return statistics.control;
  if (back_end == Opcode::Sample) return statistics.texture;
  if (back_end >= Opcode::IssueFence) return statistics.memory;
  if (group.overlap_check || (back_end != Opcode::None && back_end != Opcode::SaveCoverage)) {
    return statistics.output;
  }
  return group.unit == Unit::Bitwise ? statistics.bitwise : statistics.arithmetic;
}

/// All but its layout.
Result<Program> generate_one(const ir::Function& function, RegisterMap& registers,
                             const Options& options) {
  if (function.too_large) return fail(ErrorKind::LimitExceeded, "the translation grows too large");
  Result<Selection> selection = select(function, registers, options);
  if (!selection) return pass_on(selection);
  auto& [code, program] = *selection;
  remove_unread(code);
  legalise_operands(code);
  Result<Fitted> fitted =
      fit_or_spill(code, std::min(options.temporaries, kTemporaryCount), registers, program);
  if (!fitted) return pass_on(fitted);

  LinearCode& linear = fitted->linear;
  program.temporaries = fitted->temporaries;
  program.groups = static_cast<u32>(linear.groups.size());
  program.statistics.shortest_path = linear.shortest_path;
  program.statistics.longest_path = linear.longest_path;
  for (const Group& group : linear.groups) {
    ++count_for(group, program.statistics);
    program.statistics.loops += group.is(Opcode::MaskLoop) ? 1 : 0;
  }
  Result<std::vector<std::byte>> bytes = assemble(std::move(linear.groups));
  if (!bytes) return pass_on(bytes);
  program.code = *std::move(bytes);
  return std::move(program);
}

}  // namespace

Result<void> check_workgroup(const ir::Header& header) {
  const std::array<u32, 3>& size = header.workgroup_size;
  if (header.stage != ir::HostStage::Compute ||
      (std::ranges::all_of(size, [](u32 n) { return n - 1 < kMaxInvocations; }) &&
       header.thread_count() <= kMaxInvocations)) {
    return {};
  }
  return fail(ErrorKind::LimitExceeded, "a USC workgroup has 1 to {} invocations, not {}x{}x{}",
              kMaxInvocations, size[0], size[1], size[2]);
}

Result<Program> generate(Lowered& lowered, const Options& options) {
  RegisterMap& registers = lowered.registers;
  Result<Program> program = generate_one(lowered.main, registers, options);
  if (!program) return program;
  if (lowered.preamble) {
    Result<Program> preamble = generate_one(*lowered.preamble, registers, options);
    if (!preamble) return preamble;
    program->preamble = {std::move(preamble->code), preamble->groups, preamble->temporaries};
    program->spill_bytes = std::max(program->spill_bytes, preamble->spill_bytes);
  }
  // Selection places no shareds, so this lands where the spills look for it.
  if (program->spill_bytes != 0) registers.place_shared(Content::Spill, kBufferWords);
  if (registers.error()) return tl::unexpected(*registers.error());
  program->layout = registers.layout();
  if (std::ranges::count(program->layout, Content::Scratch, &Placement::content) != 0) {
    program->scratch_bytes = lowered.main.header.scratch_bytes;
  }
  return program;
}

}  // namespace relane::usc
