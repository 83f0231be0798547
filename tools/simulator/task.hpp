// A PowerVR USC, as far as Mesa's compiler and Imagination's reference describe one. It is strict
// where hardware is silent: a program that relies on what it was never promised gets an error.
#pragma once

#include <span>
#include <vector>

#include "interp/address_space.hpp"
#include "usc/binary.hpp"

namespace relane::simulator {

/// A register, which may be read only while it is `Ready`.
struct RegisterState {
  enum class State : u8 { Unwritten, Ready, InFlight };
  u32 value = 0;
  State state = State::Unwritten;

  constexpr RegisterState() = default;
  constexpr RegisterState(u32 bits) : value(bits), state(State::Ready) {}
  constexpr bool ready() const { return state == State::Ready; }
};

struct Lane {
  std::array<RegisterState, usc::kTemporaryCount> temporaries;
  std::array<RegisterState, usc::kVertexInputCount> vertex_inputs;
  /// By register number: the pixel outputs, the position, the sample number and so on.
  std::array<RegisterState, 256> specials;
  std::array<RegisterState, 2> indices;
  /// Where a varying's plane is evaluated, by usc::Position.
  std::array<std::array<float, 2>, 3> positions{};
  /// The samples that the fragment covers: none for a helper lane.
  u32 coverage = 1;
  bool predicate = false;
  bool enabled = true;

  std::array<RegisterState, usc::kVertexOutputCount> vertex_outputs;
  bool emitted = false;
  /// A shader that can discard keeps only the fragments that it reports back.
  bool fed_back = false;
  RegisterState depth;
};

struct Task {
  /// At most usc::kTaskLanes. Each four are a quad: top left, top right, bottom left, bottom right.
  std::vector<Lane> lanes;
  std::vector<RegisterState> shareds;
  std::vector<RegisterState> coefficients;
  /// Groups that may still be issued, so that a program that never ends is an error.
  u64 budget = u64{1} << 24;
};

/// Runs a task to its end. An error names the group at fault.
Result<void> run(const usc::DecodedProgram& program, Task& task, interp::AddressSpace& memory);
/// Runs the tasks of a workgroup by turns. All have the first one's coefficients and budget.
Result<void> run(const usc::DecodedProgram& program, std::span<Task> tasks,
                 interp::AddressSpace& memory);

}  // namespace relane::simulator
