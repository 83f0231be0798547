// A small draw, written in assembly, whose every pixel a test works out for itself.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "relane/host.hpp"
#include "runner/job.hpp"

namespace relane::test {

using Pixel = std::array<double, 4>;
/// Layers lie one below another, so `y` goes on past the height.
using Picture = std::function<Pixel(u32 x, u32 y)>;

constexpr u32 kSide = 8;
constexpr Pixel kClear{9, 9, 9, 9};
constexpr u64 kDataAddress = 0x8000;
constexpr u64 target_address(u32 index) { return 0x10000 * (u64{index} + 1); }
constexpr u64 kDepthAddress = target_address(3);

/// From the vertex index in v0: the triangle (-2, -2), (6, -2), (-2, 6), with a W of 1, 2 and 3 at
/// its corners and a depth of a half. It leaves the position in v[16:19].
std::string big_triangle(std::string_view position_flags = "done");
/// Parameter 0 is (1, 0), (0, 1) or (0, 0) at the second, third and first corner, then 7 +
/// index, 1.
std::string corner_parameter();
/// The weights of big_triangle's second and third corner at a point of the target.
std::array<double, 2> linear_weights(double x, double y);
std::array<double, 2> perspective_weights(double x, double y);

struct Scene {
  Arch arch = Arch::Gfx700;
  u32 wave_size = 64;
  std::string vertex = big_triangle() + corner_parameter() + "s_endpgm";
  /// The scene adds the last export, of v[20:23], unless there is an s_endpgm.
  std::string pixel;
  /// Merged into a job that draws three vertices to a 32_32_32_32_float target.
  nlohmann::json job = nlohmann::json::object();
  /// By file name, for the job to name.
  std::map<std::string, std::string> more_code;
  /// At kDataAddress.
  std::vector<u32> data;
  /// Wraps the vertex shader's code in a container.
  std::function<runner::ByteVector(runner::ByteVector)> wrap_vertex;
  TargetSwizzle swizzle;

  Result<runner::Job> make_job() const;

  /// Draws on the interpreter and on Vulkan. Targets are numbered as in the job, and depth is next.
  void expect(const std::vector<Picture>& pictures, double tolerance = 2e-3) const;
  void expect(const Picture& picture) const { expect(std::vector{picture}); }
  /// The same where the device has `feature`. In any case the modules must be valid for a host that
  /// has it, and refused for one that has not.
  void expect_with(Feature feature, const Picture& picture) const;
  /// The same with the device's barycentrics if it has them, then without, and then without
  /// geometry shaders too. The modules must also be valid for a host that has barycentrics.
  void expect_with_any_weights(const Picture& picture) const;
  /// The interpreter must draw the picture, and the compiler give an error with this text.
  void expect_interpreted_only(const Picture& picture, std::string_view text) const;
  /// The job, or else both the compiler and the interpreter, must give an error with this text.
  void expect_refused(std::string_view text) const;
};

}  // namespace relane::test
