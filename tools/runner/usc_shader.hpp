// Stands in for a PowerVR driver on the simulator: it compiles a job's shaders and loads the
// registers that their layouts ask for.
#pragma once

#include "relane/usc.hpp"
#include "runner/compile.hpp"
#include "runner/usc_memory.hpp"
#include "simulator/task.hpp"

namespace relane::runner {

struct UscRunOptions {
  /// A draw's pixel formats follow from its targets.
  usc::Options compile;
  FloatPolicy float_policy = FloatPolicy::Default;
  /// The most groups that each shader may issue.
  u64 step_limit = u64{1} << 24;
  /// Compiles AMD code to SPIR-V and that to the USC, to test the SPIR-V reader.
  bool through_spirv = false;
};

/// Specialised to the descriptors in `memory`, if there is any. Throws a Failure.
std::pair<usc::Program, Resolution> compile_guest_to_usc(const GuestShader& guest,
                                                         const GuestMemory* memory,
                                                         const UscRunOptions& options);

/// Compiles a job's shaders, from their SPIR-V if the job has it, and runs the bytes. Gives the
/// programs, in the order of `Job::shaders`.
Result<std::vector<usc::Program>> run_on_usc_simulator(Job& job, const UscRunOptions& options = {});

/// Vulkan's standard positions, which the rasteriser has, as Content::SampleLocations holds them.
constexpr u32 usc_sample_locations(u32 samples) { return samples > 1 ? 0xeaa26e26 : 0x88; }

/// Everything here throws a Failure.
class UscShader {
 public:
  /// It runs the preamble, if there is one.
  UscShader(Job& job, size_t index, const UscRunOptions& options, UscMemory& memory);

  const usc::Program& program() const { return program_; }
  /// Task `number` of a workgroup, with the shared registers loaded and room for the coefficients.
  simulator::Task new_task(size_t lanes, u32 number = 0) const;
  void run(std::span<simulator::Task> tasks);

 private:
  using Describer = std::function<std::vector<u32>(const usc::Placement&)>;

  void load_guest(size_t index, const UscRunOptions& options);
  void load_shareds(std::span<const u32> push_constants, const Describer& describe);
  std::vector<u32> draw_state(const usc::Placement& wanted);
  void run(const usc::DecodedProgram& code, u32 temporaries, std::span<simulator::Task> tasks);

  Job* job_;
  UscMemory* memory_;
  u64 budget_;
  /// Where the fault buffer is mapped, if the shader has one.
  BufferRange faults_;
  usc::Program program_;
  usc::DecodedProgram decoded_;
  std::vector<simulator::RegisterState> shareds_;
};

std::vector<usc::Program> draw_on_usc_simulator(Job& job, UscRunOptions options, UscMemory& memory);

}  // namespace relane::runner
