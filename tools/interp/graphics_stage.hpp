// The waves of a vertex or pixel shader, and the hardware around them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "interp/draw.hpp"
#include "isa/launch/launch.hpp"
#include "isa/register_use.hpp"

namespace relane::interp {

using Quad32 = std::array<u32, 4>;

struct ShadedVertex {
  std::array<float, 4> position{};
  std::array<float, 8> distances{};
  float point_size = 1;
  u32 layer = 0;
  u32 viewport = 0;
  std::array<Quad32, isa::kAttributeCount> parameters{};
};

/// A point has one vertex three times.
using Primitive = std::array<const ShadedVertex*, 3>;

/// Where a pixel lies in its primitive: the weights of the second and third vertex.
struct Weights {
  std::array<float, 2> perspective{};
  std::array<float, 2> linear{};
};

/// One lane of a pixel wave. A lane with no coverage is a helper.
struct Fragment {
  u32 x = 0;
  u32 y = 0;
  u32 layer = 0;
  u32 sample = 0;
  u32 coverage = 0;
  bool front = true;
  /// By isa::PixelLocation.
  std::array<Weights, 3> weights;
  /// x, y, z and w: where the lane is shaded, and at the pixel's centre.
  std::array<float, 4> position{};
  std::array<float, 4> centre{};
  std::array<float, 2> point_coord{};
  std::array<float, 4> sample_depths{};
};

struct ShadedPixel {
  bool valid = true;
  std::array<std::optional<Quad32>, isa::kColorTargetCount> colors;
  Quad32 second_source{};
  std::optional<float> depth;
  u32 sample_mask = ~0U;
};

/// What the two stages share.
class GraphicsStage : public GraphicsUnit {
 public:
  GraphicsStage(const BoundShader& bound, const isa::Launch& launch, AddressSpace& memory,
                std::span<std::byte> gds, u64 step_limit);
  const isa::Launch& launch() const { return launch_; }

 protected:
  const Shader& shader() const { return bound_.shader; }
  /// Runs one wave. `initial(input, lane)` gives each system register of the first `lanes` lanes.
  Result<void> run(u32 lanes, u64 exec,
                   const std::function<u32(const isa::StageInput&, u32)>& initial);

 private:
  Result<void> admit(const isa::Instruction& instruction) override;
  const isa::StageInput* find_unset_input(const isa::ScalarSet& among) const;

  BoundShader bound_;
  isa::Launch launch_;
  std::vector<std::byte> lds_;
  Machine machine_;
  /// The SGPRs whose values come from a register that was not given, and the first to be copied.
  isa::ScalarSet unset_;
  const isa::StageInput* first_unset_ = nullptr;
};

class VertexStage final : public GraphicsStage {
 public:
  using GraphicsStage::GraphicsStage;
  /// Shades at most a wave of vertices into `out`, which has room for a whole wave. Returns the
  /// primitives to draw: those given, unless an NGG shader exports others.
  Result<std::vector<isa::NggCorners>> shade(std::span<const u32> indices, u32 instance,
                                             std::span<const isa::NggCorners> primitives,
                                             std::span<ShadedVertex> out);

 private:
  Result<void> execute(Wave& wave, const isa::Instruction& instruction) override;
  Result<void> export_primitives(const Wave& wave, const isa::Instruction& instruction);
  void export_position(isa::PositionExport what, u32 channel, u32 bits, ShadedVertex& out) const;

  std::span<ShadedVertex> out_;
  /// By lane. A null primitive is none.
  std::vector<std::optional<isa::NggCorners>> primitives_;
};

class PixelStage final : public GraphicsStage {
 public:
  using GraphicsStage::GraphicsStage;
  /// At most a wave of fragments, in whole quads.
  Result<std::vector<ShadedPixel>> shade(const Primitive& primitive,
                                         std::span<const Fragment> fragments);

 private:
  Result<void> execute(Wave& wave, const isa::Instruction& instruction) override;
  Result<void> export_pixels(const Wave& wave, const isa::Instruction& instruction);
  u32 initial_value(const isa::StageInput& input, const Fragment& fragment) const;
  u32 parameter(const isa::Instruction& instruction, u32 vertex, u32 lane) const;
  u32 interpolate(const Wave& wave, const isa::Instruction& instruction, u32 lane) const;

  /// What the current instruction interpolates.
  isa::AttributeChannel attribute_;
  Primitive primitive_{};
  std::span<const Fragment> fragments_;
  std::vector<ShadedPixel> out_;
};

}  // namespace relane::interp
