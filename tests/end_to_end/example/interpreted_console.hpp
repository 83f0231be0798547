#pragma once

#include "host/console.hpp"
#include "runner/job.hpp"

namespace relane::test {

/// Runs the example's commands on the reference interpreter, in place of its emulator.
class InterpretedConsole {
 public:
  explicit InterpretedConsole(example::Ram& ram) : ram_(ram) {}

  /// The job holds the memory that they leave, and the state of the last draw.
  runner::Job run(std::span<const example::Command> commands);

 private:
  void execute(const example::SetRegister& command, runner::Job& job);
  void execute(const example::Draw& command, runner::Job& job);
  void execute(const example::Dispatch& command, runner::Job& job);
  void execute(const example::Barrier& /*command*/, runner::Job& /*job*/) {}

  example::Ram& ram_;
  std::vector<u32> registers_ = std::vector<u32>(example::reg::kCount);
};

/// A job with a copy of all guest memory.
runner::Job job_of(const example::Ram& ram);

}  // namespace relane::test
