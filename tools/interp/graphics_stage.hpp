// The waves of a graphics shader, and the hardware around them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "interp/draw.hpp"
#include "interp/vertex_exports.hpp"
#include "isa/launch/launch.hpp"
#include "isa/register_use.hpp"

namespace relane::interp {

/// A point or a line repeats its last vertex.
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
  /// x, y, z and w: where the lane is shaded, at the pixel's centre, and at its centroid.
  std::array<float, 4> position{};
  std::array<float, 4> centre{};
  std::array<float, 4> centroid{};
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

/// What all the stages of a draw reach.
struct DrawMemory {
  AddressSpace& guest;
  std::vector<std::byte> gds = std::vector<std::byte>(kGdsBytes);
  Rings rings;
  const Freedom* freedom = nullptr;
};

/// What every stage shares.
class GraphicsStage : public GraphicsUnit {
 public:
  GraphicsStage(const BoundShader& bound, const isa::Launch& launch, DrawMemory& memory,
                u64 step_limit);
  GraphicsStage(const GraphicsStage&) = delete;
  GraphicsStage& operator=(const GraphicsStage&) = delete;

  const isa::Launch& launch() const { return launch_; }
  const Shader& shader() const { return bound_.shader; }
  /// From now on, its waves find LDS as the other stage's left it.
  void share_lds_of(const GraphicsStage& other) { machine_.lds = other.machine_.lds; }

 protected:
  const Freedom* freedom() const { return machine_.freedom; }
  using InitialValue = std::function<u32(const isa::StageInput&, u32)>;
  /// Runs one workgroup. System SGPRs are given by wave, and VGPRs by thread. EXEC starts as those
  /// lanes of `exec` that have a thread.
  Result<void> run(u32 threads, u64 exec, const InitialValue& sgpr, const InitialValue& vgpr);

 private:
  /// A wave's SGPRs whose values come from a register that was not given, and the first to be
  /// copied.
  struct UnsetSgprs {
    isa::ScalarSet all;
    const isa::StageInput* first_copied = nullptr;
  };

  Result<void> admit(const Wave& wave, const isa::Instruction& instruction) override;
  const isa::StageInput* find_unset_input(const UnsetSgprs& unset,
                                          const isa::ScalarSet& among) const;
  Result<void> check_withheld(const Wave& wave, const isa::Instruction& instruction);
  u32 clamped(const isa::StageInput& input, u32 value) const;
  Wave start_wave(u32 index, const InitialValue& sgpr);

  BoundShader bound_;
  isa::Launch launch_;
  std::vector<std::byte> lds_;
  Machine machine_;
  std::vector<UnsetSgprs> unset_;
  /// By wave, and only where some input is withheld.
  std::vector<isa::RegisterSet> written_;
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
