#include "interp/stage_order.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::HardwareStage;

std::vector<HardwareStage> enabled_stages(const isa::Launch& launch) {
  const isa::GraphicsLaunch& graphics = launch.graphics;
  const bool merges = isa::traits_of(launch.arch).merges_stages;
  const bool has_classic_gs = graphics.geometry.has_shader && !graphics.vertex.ngg;
  std::vector<HardwareStage> stages;
  if (graphics.tessellation && !merges) stages.push_back(HardwareStage::Ls);
  if (graphics.tessellation) stages.push_back(HardwareStage::Hs);
  if (has_classic_gs && !merges) stages.push_back(HardwareStage::Es);
  if (has_classic_gs) stages.push_back(HardwareStage::Gs);
  stages.push_back(graphics.vertex.ngg ? HardwareStage::Ngg : HardwareStage::Vs);
  stages.push_back(HardwareStage::Ps);
  return stages;
}

Result<void> check_topology(const isa::GraphicsLaunch& graphics, isa::PrimitiveType type) {
  if (graphics.tessellation.has_value() != (type == isa::PrimitiveType::Patches))
    return fail(ErrorKind::InvalidInput, "tessellation takes patches, and nothing else does");
  if (graphics.tessellation) return {};
  if (isa::shape_of(type) == isa::PrimitiveShape::Unknown)
    return fail(ErrorKind::InvalidInput, "the draw has no known topology");
  if (graphics.geometry.has_shader && graphics.primitive_type != type)
    return fail(ErrorKind::InvalidInput, "the draw's topology is not VGT_PRIMITIVE_TYPE's");
  return {};
}

}  // namespace

Result<std::vector<isa::Launch>> describe_parts(const DrawCall& draw) {
  std::vector<isa::Launch> launches;
  std::vector<HardwareStage> given;
  for (const BoundShader& part : draw.parts) {
    auto launch = isa::describe_launch(part.shader);
    if (!launch) return pass_on(launch);
    given.push_back(launch->stage);
    launches.push_back(std::move(*launch));
  }
  const auto agrees = [&](const isa::Launch& launch) {
    return launch.stage == HardwareStage::Ps || enabled_stages(launch) == given;
  };
  if (given.empty() || given[0] == HardwareStage::Ps || !std::ranges::all_of(launches, agrees)) {
    return fail(ErrorKind::InvalidInput,
                "a draw takes the vertex, tessellation and geometry stages that "
                "VGT_SHADER_STAGES_EN enables, in order, and then a pixel shader");
  }
  const auto checked = check_topology(launches[0].graphics, draw.state.topology);
  if (!checked) return pass_on(checked);
  return launches;
}

}  // namespace relane::interp
