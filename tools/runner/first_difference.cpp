#include "runner/first_difference.hpp"

#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "interp/operands.hpp"
#include "isa/text/disassembler.hpp"
#include "runner/device_log.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

using inspect::ProbeEntry;

/// No float policy promises a NaN's payload.
bool are_both_nan(const isa::Operand& result, u32 one, u32 other) {
  const auto is_nan = [](u32 bits) { return bit_field(bits, 0, 31) > 0x7f80'0000; };
  return result.type == isa::Type::F32 && is_nan(one) && is_nan(other);
}

/// Takes the entries that one lane should have logged for an instruction, and says what is wrong.
std::optional<std::string> compare_lane_log(const interp::Wave& wave,
                                            const isa::Instruction& instruction, u32 lane,
                                            std::deque<ProbeEntry>& entries, bool cut_short) {
  for (const isa::Operand& result : {instruction.dst, instruction.sdst}) {
    if (!result.is_vgpr() && !result.is_sgpr()) continue;
    for (u32 dword = 0; dword < result.size; ++dword) {
      if (entries.empty()) {
        return cut_short ? std::nullopt
                         : std::optional<std::string>("is on only in the interpreter");
      }
      const ProbeEntry entry = entries.front();
      entries.pop_front();
      if (entry.offset != instruction.offset) {
        return fmt::format("is on in the interpreter, while on Vulkan it runs offset {:#x}",
                           entry.offset);
      }
      if (entry.mask_half != 0 && entry.mask_half != 1 + lane / 32) continue;
      const u32 whole = interp::read_dword(wave, result, dword, lane);
      const u32 expected = entry.mask_half != 0 ? bit_field(whole, lane % 32, 1) : whole;
      if (expected == entry.value || are_both_nan(result, expected, entry.value)) continue;
      return fmt::format(
          "has {:#x} in {}dword {} of the result in the interpreter, and {:#x} on Vulkan", expected,
          entry.mask_half != 0 ? "its bit of " : "", dword, entry.value);
    }
  }
  return std::nullopt;
}

Error trace_dispatch(vulkan::Device& device, const Job& job, Job& reference,
                     const CompileOptions& options, u64 watched, u64 step_limit) {
  DeviceLog log(device, job, options);
  const auto watched_word = [&] { return load_le<u32>(reference.memory.from(watched), 0); };
  u32 last_word = watched_word();
  Error verdict{
      .message = "no result in a register differs, and the interpreter never changes that dword"};
  bool found = false;

  const auto compare = [&](const interp::Wave& wave, const isa::Instruction& instruction, u32) {
    if (found) return;
    const auto blame = [&](std::string_view subject, std::string_view problem) {
      const auto [x, y, z] = wave.group_id;
      verdict = isa::fail_at(instruction, ErrorKind::InvalidInput,
                             fmt::format("{}wave {} of workgroup {},{},{} {}", subject,
                                         wave.index_in_group, x, y, z, problem))
                    .value();
    };
    if (std::exchange(last_word, watched_word()) != watched_word()) {
      blame(log.cut_short() ? "the log is full; " : "no result in a register differs; ",
            "is the last to change that dword");
    }
    if (!log.probe().logs(instruction)) return;
    wave.for_each_active_lane([&](u32 lane) {
      if (found) return;
      auto& entries = log.entries(wave, lane);
      const auto problem = compare_lane_log(wave, instruction, lane, entries, log.cut_short());
      if (problem) blame(fmt::format("lane {} of ", lane), *problem);
      found = problem.has_value();
    });
  };

  // Following the device through its legal choices leaves only real differences.
  const interp::Freedom freedom{.choose = std::bind_front(&DeviceLog::legal_result, &log),
                                .strict_floats = options.float_policy == FloatPolicy::Strict};
  must(run_on_interpreter(reference, step_limit, &freedom, compare));
  return verdict;
}

}  // namespace

Result<std::string> find_first_difference(vulkan::Device& device, const Job& job, Job reference,
                                          const CompileOptions& options, u64 differing_address,
                                          u64 step_limit) {
  if (job.draw) return fail(ErrorKind::Unsupported, "only a dispatch can be traced");
  return catching([&] {
    return describe(trace_dispatch(device, job, reference, options, differing_address, step_limit));
  });
}

}  // namespace relane::runner
