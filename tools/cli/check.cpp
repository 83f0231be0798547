#include <algorithm>
#include <bit>

#include "cli/ir_dump.hpp"
#include "cli/run.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/first_difference.hpp"

namespace relane::cli {
namespace {

std::string place_of(const runner::Job& job, u64 address) {
  for (const runner::Save& save : job.saves) {
    if (address - save.address >= save.size) continue;
    return fmt::format("{:#x} (byte {} of {})", address, address - save.address,
                       save.path.string());
  }
  return fmt::format("{:#x}", address);
}

std::string word_at(const runner::Job& job, u64 address) {
  const u32 word = load_le<u32>(job.read(address, sizeof(u32)), 0);
  return fmt::format("{:#010x} (as f32, {})", word, std::bit_cast<float>(word));
}

std::optional<u64> first_differing_word(const runner::Job& one, const runner::Job& other) {
  for (const auto& range : one.memory.ranges()) {
    const auto found = std::ranges::mismatch(range.bytes, other.memory.from(range.address)).in1;
    const auto offset = static_cast<u64>(found - range.bytes.begin());
    if (offset < range.bytes.size()) return range.address + offset / sizeof(u32) * sizeof(u32);
  }
  return std::nullopt;
}

std::string trace_difference(Session& session, const RunCommand& command, u64 address) {
  session.note("Looking for the first instruction that differs");
  const runner::Job job = Input(command.file, command.input).job(command.launch);
  const auto found = runner::find_first_difference(session.device(command.device), job, job,
                                                   IrDump(session, command.compiler).options(),
                                                   address, command.step_limit);
  return found ? *found : "the shader can't be traced: " + describe(found.error());
}

}  // namespace

Status check(Session& session, const RunCommand& command) {
  if (command.on == Executor::UscSimulator) {
    throw UsageError("check compares Vulkan with the interpreter; use run for the USC simulator");
  }
  if (command.addressing == Addressing::Direct) {
    throw UsageError("check needs the same addresses on both sides, so it cannot take --direct");
  }
  runner::Job job = Input(command.file, command.input).job(command.launch);
  // The interpreter goes first, since its step limit catches a loop that would hang the device.
  runner::Job reference = job;
  runner::must(runner::run_on_interpreter(reference, command.step_limit));
  runner::OutputFiles files(job.inputs);
  run_on_device(session, command, job, files);
  runner::forgive_rounding(job, reference);

  if (const std::optional<u64> address = first_differing_word(reference, job)) {
    session.report_error(
        fmt::format("the results differ, first at {}: the interpreter has {} and Vulkan {}",
                    place_of(job, *address), word_at(reference, *address), word_at(job, *address)));
    session.note(job.draw ? "Only a dispatch can be traced to the first instruction that differs"
                          : trace_difference(session, command, *address));
    return Status::Refused;
  }
  job.write_saves(files);
  files.commit();
  session.print("Vulkan and the interpreter agree\n");
  return Status::Done;
}

}  // namespace relane::cli
