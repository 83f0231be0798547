// What a host may do otherwise than the interpreter, and still be right.
#pragma once

#include <array>
#include <functional>

#include "interp/lane_operation.hpp"
#include "interp/wave.hpp"

namespace relane::interp {

/// The results that docs/floats.md allows one lane of an instruction.
struct Leeway {
  enum class Kind : u8 { None, Nan, Function };

  Kind kind = Kind::None;
  /// The interpreter's own.
  u64 bits = 0;
  u32 width = 32;
  /// Two for a pair of f16s.
  u32 parts = 1;
  /// A function's bounds.
  u64 least = 0;
  u64 most = 0;
  bool keeps_denormals = true;

  bool allows(u64 other) const;

  // Each of these gives a result that is allowed.
  /// With the plainest quiet NaN for each NaN, or the one whose every bit is set.
  u64 with_nans(bool all_ones) const;
  /// A function's result, so many floats further up.
  u64 stepped(i64 ulps) const;
  /// A function's result, so far towards a bound: -1 is the least and 1 the most.
  u64 towards(double fraction) const;
};

Leeway leeway_of(const LaneOperation& operation, u64 bits, bool strict_floats);

/// The least and the greatest value that a function may give in place of `exact`.
std::array<double, 2> function_bounds(const LaneOperation& operation, double source, double exact,
                                      bool strict_floats);

u64 plainest_nan(u32 width);
bool is_nan(u64 bits, u32 width);
/// From -1 to 1, and unrelated for different arguments.
double scatter(u64 one, u64 other);

struct Freedom {
  /// Picks each result that has any leeway.
  std::function<u64(const Wave&, const isa::Instruction&, u32 lane, const Leeway&)> choose;
  /// As FloatPolicy::Strict, whatever the shader's own policy is.
  bool strict_floats = false;
  bool one_quad_to_a_wave = false;
  /// Moves what interpolators and texture units give by about this share, which may be negative.
  /// That is no legal result: it shows which pixels depend on them.
  float shake = 0;
};

/// An f32 from an interpolator or a texture unit. `place` tells it from its neighbours.
u32 shaken(const Freedom* freedom, u32 bits, u64 place);

}  // namespace relane::interp
