#pragma once

#include <array>
#include <optional>

#include "interp/float_unit.hpp"
#include "isa/instruction.hpp"
#include "isa/launch/launch.hpp"

// What a vector ALU instruction computes in one lane, or in one half of a packed lane.
namespace relane::interp {

struct LaneOperation {
  const isa::Instruction& instruction;
  isa::Mode mode;
  u32 lane = 0;
  /// After selects and input modifiers. A lane mask gives this lane's bit.
  std::array<u64, 4> sources{};
};

struct LaneResult {
  u64 bits = 0;
  bool carry = false;
};

/// For operations whose result and first source are integers.
LaneResult compute_integer(const LaneOperation& operation);
/// For the rest, with the output modifiers applied.
LaneResult compute_float(const LaneOperation& operation);

struct FunctionRange {
  u64 least = 0;
  u64 most = 0;
  bool keeps_denormals = true;
};

/// What a host may give for a transcendental whose result is finite; none for anything else.
std::optional<FunctionRange> function_range(const LaneOperation& operation, bool strict_floats);

/// The sum of the absolute differences of four bytes. If `masked`, zero bytes of `reference` are
/// left out.
u32 byte_differences(u32 value, u32 reference, bool masked);

}  // namespace relane::interp
