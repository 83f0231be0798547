// The second back end: machine code for the USC of a PowerVR Rogue GPU, the BXS-4-64. It is checked
// against Mesa and a simulator, and has never run on hardware.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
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

/// The value of a SPIR-V specialisation constant. One whose id the module lacks is ignored.
struct Constant {
  std::uint32_t id = 0;
  /// Its bits, as in VkSpecializationInfo; or a number, which is converted to its type.
  std::variant<std::uint64_t, double> value;
};

struct Options {
  /// By location.
  std::array<PixelFormat, 8> pixel_formats{};
  /// Iterate varyings with `ditr`, as on the BXS, rather than with the older cores' `fitr`.
  bool direct_iterators = true;
  /// Checks storage buffer accesses against the buffer's size. AMD code always has this.
  bool robust_buffers = false;
  /// What does not fit is spilled to memory.
  std::uint32_t temporaries = 248;
  /// Of a SPIR-V module; not needed if it has only one.
  std::string entry_point;
  IrListener ir_listener;
  /// For AMD code, as in `EmitOptions`.
  std::vector<std::string> allowed_approximations;
  std::vector<Constant> constants;
  /// Moves what is uniform for the draw to `Program::preamble`, which the driver must then run.
  bool preamble = false;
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
  /// In shareds, as Mesa's driver writes descriptors; docs/powervr.md lists the words. An image is
  /// also a texel buffer or an input attachment.
  Image,
  Sampler,
  CombinedImageSampler,
  /// In shareds: the state of a sampler with no filter and a transparent border, for fetches.
  PointSampler,
  /// In coefficients: the workgroup's memory, and the words that its barriers count in. Only the
  /// second must start as zeroes.
  SharedMemory,
  BarrierCounters,
  /// In shareds: the address of memory for all instances, low word first, and the bytes that each
  /// has there, which are `Program::scratch_bytes` or `spill_bytes`.
  Scratch,
  Spill,
  /// In shareds: 0 if the hardware's front face is Vulkan's, 1 if it is the other, and 2 for points
  /// and lines.
  FrontFaceOp,
  /// In shareds: a byte for each sample, with x and then y in sixteenths of a pixel.
  SampleLocations,
  ViewIndex,
  /// In coefficients: planes from `component` on, as for a linear varying and for smooth ones.
  PointCoordPlanes,
  ClipDistancePlanes,
  CullDistancePlanes,
  /// In vertex outputs.
  ClipDistances,
  CullDistances,
  Layer,
  Viewport,
  /// In pixel outputs: what dual-source blending takes second, in the first colour's format.
  SecondColour,
  /// In shareds: what the preamble leaves for the main program.
  PreambleResults,
};

struct Placement {
  RegisterFile file = RegisterFile::VertexInput;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Content content = Content::Attribute;
  std::uint32_t location = 0;
  std::uint32_t component = 0;
  /// Of a descriptor. For AMD code, `binding` is that of one of `Program::bindings`.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t element = 0;
  /// The binding is an array of no stated size. Put its elements end to end, above all the shareds
  /// of the layout, and in this one register the number of the first.
  bool unsized = false;
};

/// What a developer tunes by. All but `loops` count groups of the main program.
struct Statistics {
  std::uint32_t arithmetic = 0;
  std::uint32_t bitwise = 0;
  std::uint32_t memory = 0;
  std::uint32_t texture = 0;
  std::uint32_t iteration = 0;
  std::uint32_t output = 0;
  std::uint32_t control = 0;
  /// Among `memory`.
  std::uint32_t spill_stores = 0;
  std::uint32_t spill_loads = 0;
  /// Issued by a task whose lanes all branch alike, and go round each loop once.
  std::uint32_t shortest_path = 0;
  std::uint32_t longest_path = 0;
  std::uint32_t loops = 0;
};

/// Runs as one instance, after the shareds are loaded and before the main program.
struct Preamble {
  /// Empty if there is nothing for it to do.
  std::vector<std::byte> code;
  std::uint32_t groups = 0;
  std::uint32_t temporaries = 0;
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
  /// For each instance.
  std::uint32_t scratch_bytes = 0;
  std::uint32_t spill_bytes = 0;
  Statistics statistics;
  Preamble preamble;

  /// How many of a file's registers the layout takes.
  std::uint32_t registers_in(RegisterFile file) const {
    std::uint32_t count = 0;
    for (const Placement& placement : layout) count += placement.file == file ? placement.count : 0;
    return count;
  }
};

/// Compiles a vertex, fragment or compute shader from SPIR-V, which need not be trusted.
RELANE_API Result<Program> compile(std::span<const std::uint32_t> spirv,
                                   const Options& options = {});

/// The host to resolve AMD code for. Guest addresses are device addresses.
RELANE_API Host host();
/// As `emit`.
RELANE_API Result<Program> compile(const Analysis& analysis, const VariantKey& key,
                                   const Options& options = {});

/// A line for each instruction group.
RELANE_API Result<std::string> listing(std::span<const std::byte> code);
/// The same, then the preamble's groups, then the registers and statistics as comments.
RELANE_API Result<std::string> annotated_listing(const Program& program);

}  // namespace relane::usc
