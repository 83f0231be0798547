#include "runner/first_difference.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>

#include "inspect/probe.hpp"
#include "interp/dispatch.hpp"
#include "interp/operands.hpp"
#include "isa/text/disassembler.hpp"
#include "runner/failure.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::runner {
namespace {

using inspect::ProbeEntry;

constexpr u32 kFirstLogCapacity = 1U << 14;
constexpr u32 kLargestLogCapacity = 1U << 21;
constexpr u32 kMostLoggedGroups = 1U << 12;

u64 find_room_for_log(const interp::AddressSpace& memory) {
  u64 address = 0;
  for (const auto& range : memory.ranges()) {
    if (range.address < address + (u64{1} << 32)) address = align_up(range.end(), u64{1} << 32);
  }
  return address;
}

/// What the device's threads logged, fetched for as many workgroups at a time as there is room for.
class DeviceLog {
 public:
  DeviceLog(vulkan::Device& device, const Job& job, const CompileOptions& options)
      : device_(device),
        job_(job),
        options_(options),
        probe_{find_room_for_log(job.memory), kFirstLogCapacity} {
    const auto lowering = [&](const inspect::Probe* probe) {
      options_.probe = probe;
      return compile_shader(job.shaders[0], job.memory, device.host(), {}, options_)
          .module.lowering;
    };
    options_.ir_listener = nullptr;
    probe_.group_count = kMostLoggedGroups;
    const Lowering unprobed = lowering(nullptr);
    probe_.scalars = lowering(&probe_) == unprobed;
    fetch(0);
  }

  const inspect::Probe& probe() const { return probe_; }
  /// Whether even one workgroup had more to log than there is room for.
  bool cut_short() const { return cut_short_; }

  /// Workgroups must be asked for in order.
  std::deque<ProbeEntry>& entries(u32 group, u32 thread) {
    if (group - probe_.first_group >= probe_.group_count) fetch(group);
    return by_thread_[(group - probe_.first_group) * ProbeEntry::kThreadsInGroup + thread];
  }

 private:
  void fetch(u32 first_group) {
    probe_.first_group = first_group;
    Job job = job_;
    job.map(probe_.address, ByteVector((probe_.capacity + 1) * sizeof(ProbeEntry)));
    must(run_on_vulkan(device_, job, {.compile = options_}));

    const Bytes log = job.memory.from(probe_.address);
    const u32 count = load_le<u32>(log, 0);
    cut_short_ = count > probe_.capacity;
    if (cut_short_ && (probe_.capacity < kLargestLogCapacity || probe_.group_count > 1)) {
      probe_.capacity = std::min(count, kLargestLogCapacity);
      if (count > kLargestLogCapacity) probe_.group_count = std::max(probe_.group_count / 8, 1U);
      fetch(first_group);
      return;
    }
    by_thread_.clear();
    for (u32 i = 1; i <= std::min(count, probe_.capacity); ++i) {
      const auto entry = load_le<ProbeEntry>(log, i * sizeof(ProbeEntry));
      by_thread_[entry.thread].push_back(entry);
    }
  }

  vulkan::Device& device_;
  const Job& job_;
  CompileOptions options_;
  inspect::Probe probe_;
  bool cut_short_ = false;
  std::unordered_map<u32, std::deque<ProbeEntry>> by_thread_;
};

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
    const u32 group =
        (wave.group_id[2] * job.groups[1] + wave.group_id[1]) * job.groups[0] + wave.group_id[0];
    wave.for_each_active_lane([&](u32 lane) {
      if (found) return;
      auto& entries = log.entries(group, wave.index_in_group * wave.size + lane);
      const auto problem = compare_lane_log(wave, instruction, lane, entries, log.cut_short());
      if (problem) blame(fmt::format("lane {} of ", lane), *problem);
      found = problem.has_value();
    });
  };

  const GuestShader& shader = reference.shaders[0];
  must(interp::run_dispatch(shader.shader(),
                            {.user_data = shader.user_data,
                             .code_address = shader.code_address,
                             .groups = job.groups,
                             .threads = shader.threads.value_or(job.groups),
                             .step_limit = step_limit,
                             .observer = compare},
                            reference.memory));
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
