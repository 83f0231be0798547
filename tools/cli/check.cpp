#include <bit>

#include "cli/run.hpp"
#include "runner/differing_outputs.hpp"
#include "runner/failure.hpp"
#include "runner/first_difference.hpp"
#include "runner/legal_differences.hpp"

namespace relane::cli {
namespace {

using runner::Comparison;
using runner::LegalCause;

std::string place_of(const runner::Job& job, u64 address) {
  for (const runner::Save& save : job.saves) {
    if (address - save.address >= save.size) continue;
    return fmt::format("{:#x} (byte {} of {})", address, address - save.address,
                       save.path.string());
  }
  return fmt::format("{:#x}", address);
}

u32 word_at(const runner::Job& job, u64 address) {
  return load_le<u32>(job.read(address, sizeof(u32)), 0);
}

/// The first dword that differs in the output at that address.
std::string difference_at(const Comparison& both, u64 address) {
  constexpr u64 kLargestPixel = 16;
  for (const u64 last = address + kLargestPixel - sizeof(u32); address < last;
       address += sizeof(u32)) {
    if (word_at(both.on_interpreter, address) != word_at(both.on_device, address)) break;
  }
  const auto shown = [&](const runner::Job& job) {
    const u32 word = word_at(job, address);
    return fmt::format("{:#010x} (as f32, {})", word, std::bit_cast<float>(word));
  };
  return fmt::format("{}: the interpreter has {} and Vulkan {}", place_of(both.job, address),
                     shown(both.on_interpreter), shown(both.on_device));
}

std::string_view name_of(LegalCause cause) {
  switch (cause) {
    case LegalCause::Rounding: return "the rounding of interpolators, filters and targets";
    case LegalCause::NanPayload: return "a NaN's sign or payload";
    case LegalCause::Transcendental: return "a transcendental's last bits";
    case LegalCause::PixelWaves: return "how pixels fall into waves";
  }
  return {};
}

std::string count_of(const runner::OutputTally& tally) {
  return fmt::format("{} output{}", tally.count, tally.count == 1 ? "" : "s");
}

void report_fault(Session& session, runner::vulkan::Device& device, const Comparison& both,
                  const runner::Judgement& judgement) {
  const u64 address = judgement.unexplained.first_address;
  session.report_error("the results differ, first at " + difference_at(both, address));
  if (judgement.is_cut_short) {
    session.note("Too many outputs differ to look for a legal cause");
  } else {
    session.note("No legal cause was found for " + count_of(judgement.unexplained));
  }
  if (judgement.is_in_doubt) {
    session.note("Legal runs do move this one, but none that was tried gives Vulkan's value");
  }
  if (both.job.draw) {
    session.note("Only a dispatch can be traced to the first instruction that differs");
    return;
  }
  session.note("Looking for the first instruction that differs");
  const auto found = runner::find_first_difference(device, both.job, both.job, both.options,
                                                   address, both.step_limit);
  session.note(found ? *found : "the shader can't be traced: " + describe(found.error()));
}

}  // namespace

Status check(Session& session, const RunCommand& command) {
  if (command.on == Executor::UscSimulator) {
    throw UsageError("check compares Vulkan with the interpreter; use run for the USC simulator");
  }
  if (command.addressing == Addressing::Direct) {
    throw UsageError("check needs the same addresses on both sides, so it cannot take --direct");
  }
  const runner::Job before = Input(command.file, command.input).job(command.launch);
  // The interpreter goes first, since its step limit catches a loop that would hang the device.
  runner::Job reference = before;
  runner::must(runner::run_on_interpreter(reference, command.step_limit));
  runner::Job job = before;
  runner::OutputFiles files(job.inputs);
  run_on_device(session, command, job, files);

  const Comparison both{before, job, reference, command.compiler.options, command.step_limit};
  std::string legal;
  if (const auto first = runner::find_differing_outputs(job, reference, 1); !first.empty()) {
    session.note("Looking into a difference at " + difference_at(both, first[0].address()));
    runner::vulkan::Device& device = session.last_device();
    const runner::Judgement judgement = runner::judge_differences(device, both);
    for (const auto& [cause, tally] : judgement.legal) {
      legal += fmt::format("Legal: {}, in {}, first at {}\n", name_of(cause), count_of(tally),
                           difference_at(both, tally.first_address));
    }
    session.print(legal);
    if (judgement.unexplained.count != 0) {
      report_fault(session, device, both, judgement);
      return Status::Refused;
    }
  }
  job.write_saves(files);
  files.commit();
  session.print(fmt::format("Vulkan and the interpreter agree{}\n",
                            legal.empty() ? "" : ", but for those legal differences"));
  return Status::Done;
}

}  // namespace relane::cli
