// The second back end: machine code for the USC of a PowerVR Rogue GPU, the BXS-4-64. It is checked
// against Mesa and a simulator, and has never run on hardware.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "relane/export.h"
#include "relane/relane.hpp"

namespace relane::usc {

/// How a fragment shader packs a colour into its pixel output registers.
enum class PixelFormat : std::uint32_t {
  Rgba8Unorm,
  Rgba8Snorm,
  Rgba16Unorm,
  Rgba16Snorm,
  Rgba16Float,
  /// The last three take floats or integers as they are.
  R32,
  Rg32,
  Rgba32,
};

struct Options {
  /// By location.
  std::array<PixelFormat, 8> pixel_formats{};
  /// Iterate varyings with `ditr`, as on the BXS, rather than with the older cores' `fitr`.
  bool direct_iterators = true;
  /// Checks storage buffer accesses against the buffer's size. AMD code always has this.
  bool robust_buffers = false;
  /// To use more is an error.
  std::uint32_t temporaries = 248;
  /// Of a SPIR-V module; not needed if it has only one.
  std::string entry_point;
  IrListener ir_listener;
  /// For AMD code, as in `EmitOptions`.
  std::vector<std::string> allowed_approximations;
};

enum class RegisterFile : std::uint32_t {
  VertexInput,
  Coefficient,
  Shared,
  VertexOutput,
  PixelOutput
};

/// What a run of registers holds. Values are only ever appended.
enum class Content : std::uint32_t {
  /// In vertex inputs: the 32-bit components of `location`, from x.
  Attribute,
  VertexIndex,
  InstanceIndex,
  BaseVertex,
  BaseInstance,
  DrawIndex,
  LocalInvocationIndex,
  /// In coefficients: x, y and z.
  WorkgroupId,
  WorkgroupCount,
  /// In coefficients: planes of four registers, A, B, C and a pad, whose value at (x, y) is
  /// Ax + By + C. These two give the depth and 1/w.
  DepthPlane,
  WPlane,
  /// A plane for each component of `location`, from `component`: of the value over w, of the value,
  /// or with the provoking vertex's bits as C.
  SmoothVarying,
  LinearVarying,
  FlatVarying,
  /// In shareds: the push constants, from byte 0.
  PushConstants,
  /// In shareds: a buffer's address, low word first, and its size in bytes.
  Buffer,
  /// In vertex outputs.
  Position,
  PointSize,
  /// The components of `location`, from x.
  Varying,
  /// In pixel outputs: `location`, in its format.
  Colour,
};

struct Placement {
  RegisterFile file = RegisterFile::VertexInput;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Content content = Content::Attribute;
  std::uint32_t location = 0;
  std::uint32_t component = 0;
  /// Of a buffer. For AMD code, `binding` is that of one of `Program::bindings`.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t element = 0;
};

struct Program {
  std::vector<std::byte> code;
  Stage stage = Stage::Compute;
  std::uint32_t groups = 0;
  std::uint32_t temporaries = 0;
  /// What a driver must load, and where it finds the results. Each file is filled from 0 up.
  std::vector<Placement> layout;
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  /// A fragment survives only if the shader feeds it back, so it needs a punch-through pass.
  bool discards = false;
  bool writes_depth = false;
  bool early_tests = false;
  bool per_sample = false;
  /// For AMD code, as in `Module`.
  std::vector<Binding> bindings;
  std::vector<std::string> approximations;
};

/// Compiles a vertex, fragment or compute shader from SPIR-V, which need not be trusted.
RELANE_API Result<Program> compile(std::span<const std::uint32_t> spirv,
                                   const Options& options = {});

/// The host to resolve AMD code for. Guest addresses are device addresses.
RELANE_API Host host();
/// As `emit`, for AMD code that took the per-lane lowering.
RELANE_API Result<Program> compile(const Analysis& analysis, const VariantKey& key,
                                   const Options& options = {});

/// A line for each instruction group.
RELANE_API Result<std::string> listing(std::span<const std::byte> code);

}  // namespace relane::usc
