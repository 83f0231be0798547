// A draw, and the reference for it: whole waves, and a plain rasteriser that follows Vulkan's
// rules.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interp/address_space.hpp"
#include "interp/machine.hpp"
#include "isa/descriptors/formats.hpp"
#include "isa/descriptors/sampler.hpp"
#include "isa/launch/primitives.hpp"
#include "relane/shader.hpp"

namespace relane::interp {

enum class Cull : u8 { None, Front, Back, Both };
/// Numbered as the hardware and Vulkan both number them: a bit each for less, equal and greater.
using DepthCompare = isa::CompareFunction;

/// As CB_BLEND0_CONTROL numbers them. The constant colours are left out.
enum class BlendFactor : u8 {
  Zero,
  One,
  SourceColor,
  InverseSourceColor,
  SourceAlpha,
  InverseSourceAlpha,
  TargetAlpha,
  InverseTargetAlpha,
  TargetColor,
  InverseTargetColor,
  SaturatedSourceAlpha,
  SecondColor = 15,
  InverseSecondColor,
  SecondAlpha,
  InverseSecondAlpha,
};
enum class BlendOp : u8 { Add, Subtract, Min, Max, ReverseSubtract };

struct BlendEquation {
  BlendFactor source = BlendFactor::One;
  BlendOp op = BlendOp::Add;
  BlendFactor target = BlendFactor::Zero;
};

struct Blend {
  BlendEquation color;
  BlendEquation alpha;
};

/// Tightly packed rows in guest memory, layer after layer. Several samples start as copies of their
/// pixel, and are averaged back into it; of depths and integers, the first is kept.
struct Target {
  u64 address = 0;
  isa::Format format;
  std::optional<Blend> blend;
};

struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
};

/// The fixed-function state of a draw.
struct DrawState {
  isa::PrimitiveType topology = isa::PrimitiveType::Triangles;
  Cull cull = Cull::None;
  /// On the screen, with y down.
  bool front_is_clockwise = false;
  /// Of vertices, or of indices if there are any.
  u32 count = 0;
  u32 instances = 1;
  /// Added to every vertex index, as VGT_INDX_OFFSET is.
  u32 base_vertex = 0;
  u64 index_address = 0;
  /// 8, 16 or 32; 0 without indices.
  u32 index_bits = 0;

  u32 width = 0;
  u32 height = 0;
  u32 layers = 1;
  /// 1 or 4, at Vulkan's standard positions.
  u32 samples = 1;
  std::vector<Viewport> viewports;
  /// What depth is clamped to.
  float least_depth = 0;
  float most_depth = 1;
  std::vector<Target> targets;
  /// Always 32-bit floats.
  std::optional<Target> depth;
  DepthCompare depth_compare = DepthCompare::Less;
  bool writes_depth = true;

  const Viewport& viewport(u32 index) const {
    return viewports[index < viewports.size() ? index : 0];
  }
  u64 pixel_count() const { return u64{width} * height * layers; }
  u64 bytes_of(const Target& target) const {
    return pixel_count() * isa::element_layout(target.format.data).bytes;
  }
};

struct BoundShader {
  const Shader& shader;
  std::span<const u32> user_data;
  u64 code_address = 0;
};

struct DrawCall {
  /// In the order in which they run, with the pixel shader last.
  std::span<const BoundShader> parts;
  const DrawState& state;
  /// The most instructions that each stage may run, and the most quads that may be visited.
  u64 step_limit = u64{1} << 28;
  const Freedom* freedom = nullptr;
};

/// Draws primitives in order, each with pixel waves of its own.
Result<void> run_draw(const DrawCall& draw, AddressSpace& memory);

/// The places among the draw's indices at which a strip restarts.
std::vector<u32> restarts_in(const DrawState& state, const std::optional<isa::Restart>& restart,
                             const AddressSpace& memory);

}  // namespace relane::interp
