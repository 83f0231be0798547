#include "runner/job_viewport.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/launch/launch.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

using namespace isa::fields;

std::vector<RegisterValue> registers_for(const interp::Viewport& view, bool depth_from_minus_w) {
  const auto holding = [](Register address, float value) {
    return RegisterValue{address, std::bit_cast<u32>(value)};
  };
  return {holding(Register::PaClVportXscale, view.width / 2),
          holding(Register::PaClVportXoffset, view.x + view.width / 2),
          holding(Register::PaClVportYscale, view.height / 2),
          holding(Register::PaClVportYoffset, view.y + view.height / 2),
          holding(Register::PaClVportZscale, depth_from_minus_w ? 0.5F : 1),
          holding(Register::PaClVportZoffset, depth_from_minus_w ? 0.5F : 0),
          holding(Register::PaScVportZmin0, 0),
          holding(Register::PaScVportZmax0, 1)};
}

}  // namespace

void take_guest_viewport(const Shader& last_vertex_stage, DrawJob& draw) {
  // Every Vulkan device allows this much.
  constexpr float kMostSide = 4096;
  if (must(isa::describe_launch(last_vertex_stage)).graphics.vertex.unclipped) return;
  const isa::GivenRegisters registers(last_vertex_stage);
  const auto in = [&](Register address) { return std::bit_cast<float>(registers.get(address)); };
  const float half_width = in(Register::PaClVportXscale);
  const float half_height = in(Register::PaClVportYscale);
  const interp::Viewport view{in(Register::PaClVportXoffset)-half_width,
                              in(Register::PaClVportYoffset)-half_height, 2 * half_width,
                              2 * half_height};
  const auto fits = [&](float start, float size, u32 target) {
    const float most = std::max(kMostSide, static_cast<float>(target));
    return std::abs(size) >= 1 && std::abs(size) <= most && std::abs(start + size / 2) <= most;
  };
  if (view.width > 0 && fits(view.x, view.width, draw.width) &&
      fits(view.y, view.height, draw.height)) {
    draw.viewports.front() = view;
  }
}

void settle_viewport(container::StoredShader& last_vertex_stage, DrawJob& draw) {
  using namespace PA_SC_SCREEN_SCISSOR_BR;
  const Shader shader = last_vertex_stage.shader();
  const isa::GivenRegisters registers(shader);
  const bool unclipped = must(isa::describe_launch(shader)).graphics.vertex.unclipped.has_value();
  const bool refuses = !draw.takes_nearest_state;
  for (const auto& [field, size] : {std::pair{BR_X, draw.width}, {BR_Y, draw.height}}) {
    if (refuses && registers.get(field, size) < size)
      throw Failure(registers.refuse(field, R"(a job's screen is all of its "size")").value());
  }
  const bool depth_from_minus_w = registers.find(PA_CL_CLIP_CNTL::DX_CLIP_SPACE_DEF) == 0U;
  std::vector<RegisterValue> wanted = registers_for(draw.viewports.front(), depth_from_minus_w);
  for (auto& [address, value] : wanted) {
    const u32 given = registers.get(address, value);
    if (refuses && !unclipped && given != value) {
      give_up(ErrorKind::Unsupported, R"({} contradicts "viewports", whose depth is 0 to 1)",
              register_name(address));
    }
    value = given;
  }
  if (!unclipped) return;
  draw.least_depth = std::bit_cast<float>(isa::draw_default(registers, Register::PaScVportZmin0));
  draw.most_depth = std::bit_cast<float>(isa::draw_default(registers, Register::PaScVportZmax0));
  const bool in_order =
      draw.least_depth >= 0 && draw.least_depth <= draw.most_depth && draw.most_depth <= 1;
  if (!in_order && refuses)
    give_up(ErrorKind::Unsupported, "PA_SC_VPORT_ZMIN_0 and _ZMAX_0 must rise within 0 to 1");
  if (!in_order) {
    draw.least_depth = 0;
    draw.most_depth = 1;
    wanted.push_back({Register::PaScVportZmin0, 0});
    wanted.push_back({Register::PaScVportZmax0, std::bit_cast<u32>(1.0F)});
  }
  wanted.push_back({kAddress, BR_X.placed(draw.width) | BR_Y.placed(draw.height)});
  last_vertex_stage.registers.insert(last_vertex_stage.registers.end(), wanted.begin(),
                                     wanted.end());
}

}  // namespace relane::runner
