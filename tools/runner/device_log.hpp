#pragma once

#include <deque>
#include <unordered_map>

#include "inspect/probe.hpp"
#include "interp/freedom.hpp"
#include "runner/run.hpp"

namespace relane::runner {

/// The results that a dispatch's threads logged on the device, fetched for as many workgroups at a
/// time as there is room for. Throws a Failure.
class DeviceLog {
 public:
  /// Logs the instructions at `offsets`, which are in order; given none, all of them.
  DeviceLog(vulkan::Device& device, const Job& job, CompileOptions options,
            std::vector<u32> offsets = {});
  DeviceLog(const DeviceLog&) = delete;
  DeviceLog& operator=(const DeviceLog&) = delete;

  const inspect::Probe& probe() const { return probe_; }
  /// Whether even one workgroup had more to log than there is room for.
  bool cut_short() const { return cut_short_; }

  /// Workgroups must be asked for in order.
  std::deque<inspect::ProbeEntry>& entries(const interp::Wave& wave, u32 lane);
  /// The device's result, if it is the lane's next entry and is allowed; or else the interpreter's.
  u64 legal_result(const interp::Wave& wave, const isa::Instruction& instruction, u32 lane,
                   const interp::Leeway& leeway);
  /// Drops the entries of an instruction that has just run.
  void pass(const interp::Wave& wave, const isa::Instruction& instruction);

 private:
  void fetch(u32 first_group);

  vulkan::Device& device_;
  const Job& job_;
  CompileOptions options_;
  inspect::Probe probe_;
  bool cut_short_ = false;
  std::unordered_map<u32, std::deque<inspect::ProbeEntry>> by_thread_;
};

}  // namespace relane::runner
