// relane recompiles AMD GPU machine code to Vulkan SPIR-V, in three calls: `analyse` once for each
// shader, `resolve` for each draw, and `emit` for each key that has not been seen before.
//
// Structs gain fields only at their end, with defaults that keep the old behaviour.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "relane/error.hpp"
#include "relane/export.h"
#include "relane/faults.hpp"
#include "relane/host.hpp"
#include "relane/resources.hpp"
#include "relane/shader.hpp"

namespace relane {

/// How a guest wave is laid over the host's invocations. Each one is exact.
enum class Lowering : std::uint32_t {
  /// One lane to an invocation, with real branches: no lane was found to observe another.
  PerLane,
  /// One subgroup runs one wave, with several lanes to an invocation where it is the narrower.
  WholeWave,
  /// A vertex is a wave of one lane, and a quad a wave of four.
  NarrowWave,
};

/// "per-lane", "whole-wave" or "narrow-wave".
RELANE_API std::string_view lowering_name(Lowering lowering);

/// Given the IR's text after each pass. Neither that text nor the passes' names are stable.
using IrListener = std::function<void(std::string_view pass, std::string_view text)>;

struct AnalyseOptions {
  /// Where code that is called through user data is read from.
  const GuestMemory* memory = nullptr;
  /// Takes the whole-wave or narrow-wave lowering even where per-lane would be exact.
  bool keep_waves = false;
  IrListener ir_listener;
  /// The host's. Only its geometry, tessellation and mesh stages and its barycentrics count, which
  /// decide a program's passes, and for an indirect draw its draw parameters.
  FeatureSet features = Host().features;
};

/// All that follows from a shader alone. It never changes, is cheap to copy, and may be used by
/// many threads at once.
class Analysis {
 public:
  /// Opaque outside the library.
  struct Contents;

  /// The VkShaderStageFlagBits of its module.
  RELANE_API std::uint32_t vk_stage() const;
  /// The part of its program whose user data and code address it is resolved with.
  RELANE_API std::uint32_t part() const;
  RELANE_API Lowering lowering() const;
  /// What ruled out the per-lane lowering, with the instruction; none if it was taken.
  RELANE_API const std::optional<Error>& lowering_cause() const;
  /// The key of a draw with plain descriptors, for compiling ahead of any draw.
  RELANE_API VariantKey default_key() const;
  /// The key that `make_generic` gives a draw with such images, whatever its buffers are.
  RELANE_API VariantKey generic_key() const;

 private:
  explicit Analysis(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

RELANE_API Result<Analysis> analyse(const Shader& shader, const AnalyseOptions& options = {});

/// The names of the ways in which a caller may let a module differ from the guest.
RELANE_API std::span<const std::string_view> all_approximations();
/// Stands for all of them, in `EmitOptions::allowed_approximations`.
inline constexpr const char* kAllApproximations = "all";

struct EmitOptions {
  Host host;
  Layout layout;
  /// The approximations that may be made, by name. An unknown name is an error.
  std::vector<std::string> allowed_approximations;
  IrListener ir_listener;
  /// The next stage's `StageInterface::input_locations`. Vulkan wants each of them declared, even
  /// one that the guest never exports. `emit_program` adds them by itself.
  std::uint32_t next_stage_inputs = 0;
  /// Marks the SPIR-V with OpLine, whose line number is the guest instruction's byte offset.
  bool guest_offsets = false;
};

/// What the pipeline around a vertex or pixel shader must know.
struct StageInterface {
  /// A bit for each location: a parameter's number, or a colour target's.
  std::uint32_t input_locations = 0;
  std::uint32_t output_locations = 0;
  bool writes_point_size = false;
  /// Without DrawParameters the module cannot count instances from 0, as the guest does.
  bool needs_first_instance_zero = false;
  bool dual_source = false;
  bool writes_depth = false;
  bool discards = false;
  bool per_sample = false;

  // Of the stage that feeds the rasteriser. docs/registers.md gives the viewport for each.
  /// Clipping is off. Enable depthClamp, and set the viewport to the whole screen scissor.
  bool unclipped = false;
  /// The viewport's depth starts at ZOFFSET - ZSCALE, not at ZOFFSET.
  bool depth_from_minus_w = false;
  /// Move the viewport right and down by half a pixel.
  bool whole_pixel_centres = false;
};

struct Module {
  /// For Vulkan 1.2. The entry point is "main".
  std::vector<std::uint32_t> spirv;
  Lowering lowering = Lowering::PerLane;
  /// All that the module relies on: what the device must have enabled, and how it must behave.
  FeatureSet features;
  /// If not zero, the pipeline must pin this subgroup size and ask for full subgroups.
  std::uint32_t subgroup_size = 0;
  /// The host's, which is not always the guest's. The number of groups is the same.
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  std::vector<Binding> bindings;
  std::uint32_t push_constant_bytes = 0;
  /// Those of the allowed approximations that were made.
  std::vector<std::string> approximations;
  StageInterface stage;
};

RELANE_API Result<Module> emit(const Analysis& analysis, const VariantKey& key,
                               const EmitOptions& options = {});

}  // namespace relane
