// What a job binds, as the words that a PowerVR driver would load. Everything here throws a
// Failure.
#pragma once

#include "relane/usc.hpp"
#include "runner/usc_memory.hpp"

namespace relane::runner {

/// An address and a size, which ends where the job's memory does.
std::vector<u32> describe_usc_buffer(const Job& job, BufferRange range);

/// From the job's "source". For an array of no stated size, it gives all the elements.
std::vector<u32> describe_for_source(const usc::Placement& wanted, const Job& job,
                                     UscMemory& memory);

/// For AMD code.
class UscGuestBindings {
 public:
  UscGuestBindings(const Job& job, UscMemory& memory, const Resolution& resolution, Arch arch)
      : job_(job), memory_(memory), resolution_(resolution), arch_(arch) {}

  std::vector<u32> describe(const usc::Placement& wanted, const Binding& binding);
  /// Empty if no binding was for faults.
  BufferRange faults() const { return faults_; }

 private:
  BufferRange buffer_for(const Binding& binding);
  std::vector<u32> describe_view(const Binding& binding, u32 element);

  const Job& job_;
  UscMemory& memory_;
  const Resolution& resolution_;
  Arch arch_;
  BufferRange faults_;
};

}  // namespace relane::runner
