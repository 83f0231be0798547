#include "runner/device_log.hpp"

#include <algorithm>
#include <utility>

#include "interp/integers.hpp"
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

}  // namespace

DeviceLog::DeviceLog(vulkan::Device& device, const Job& job, CompileOptions options,
                     std::vector<u32> offsets)
    : device_(device),
      job_(job),
      options_(std::move(options)),
      probe_{.address = find_room_for_log(job.memory),
             .capacity = kFirstLogCapacity,
             .group_count = kMostLoggedGroups,
             .offsets = std::move(offsets)} {
  const auto lowering = [&](const inspect::Probe* probe) {
    options_.probe = probe;
    return compile_shader(job.shaders[0], job.memory, device.host(), {}, options_).module.lowering;
  };
  options_.ir_listener = nullptr;
  const Lowering unprobed = lowering(nullptr);
  probe_.scalars = lowering(&probe_) == unprobed;
  fetch(0);
}

std::deque<ProbeEntry>& DeviceLog::entries(const interp::Wave& wave, u32 lane) {
  const auto [x, y, z] = wave.group_id;
  const u32 group = (z * job_.groups[1] + y) * job_.groups[0] + x;
  if (group - probe_.first_group >= probe_.group_count) fetch(group);
  return by_thread_[(group - probe_.first_group) * ProbeEntry::kThreadsInGroup +
                    wave.index_in_group * wave.size + lane];
}

u64 DeviceLog::legal_result(const interp::Wave& wave, const isa::Instruction& instruction, u32 lane,
                            const interp::Leeway& leeway) {
  const std::deque<ProbeEntry>& logged = entries(wave, lane);
  const bool is_wide = leeway.width == 64;
  if (logged.size() < (is_wide ? 2 : 1) || logged[0].offset != instruction.offset)
    return leeway.bits;
  const u64 whole = join_halves(logged[0].value, is_wide ? logged[1].value : 0);
  const u64 result = interp::truncate(whole >> isa::select_shift(instruction.dst.select),
                                      leeway.width * leeway.parts);
  return leeway.allows(result) ? result : leeway.bits;
}

void DeviceLog::pass(const interp::Wave& wave, const isa::Instruction& instruction) {
  if (!probe_.logs(instruction)) return;
  const u32 dwords =
      instruction.dst.size + (instruction.sdst.is_sgpr() ? instruction.sdst.size : 0);
  wave.for_each_active_lane([&](u32 lane) {
    std::deque<ProbeEntry>& logged = entries(wave, lane);
    for (u32 i = 0; i < dwords && !logged.empty() && logged[0].offset == instruction.offset; ++i)
      logged.pop_front();
  });
}

void DeviceLog::fetch(u32 first_group) {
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

}  // namespace relane::runner
