#include "routes/halves.hpp"

#include <algorithm>

#include "routes/fast/patch_masks.hpp"
#include "routes/rings.hpp"
#include "support/error.hpp"

namespace relane::routes {
namespace {

struct Request {
  lift::Placement placement;
  u32 threads = 1;
  u32 lds_bytes = 0;
  RingUse use;
  Preparation preparation;
};

Result<HostShader> lift_isolated(FrontEnd& front, const Part& part, const Request& request) {
  isa::Launch launch = part.launch;
  launch.workgroup_size = {request.threads, 1, 1};
  launch.lds_bytes = request.lds_bytes;
  auto shader = front.lift(part, launch, request.placement, request.preparation);
  if (!shader) return shader;
  if (shader->function.header.grouping == ir::Grouping::Lane) front.make_one_lane(shader->function);
  auto isolated = isolate_rings(shader->function, launch, request.use);
  if (!isolated) {
    isolated.error().part = part.index;
    return pass_on(isolated);
  }
  shader->function = std::move(*isolated);
  return shader;
}

u32 own_lds_bytes(const Part& part) {
  return std::max(part.launch.graphics.lds_bytes, part.shader->lds_bytes);
}

/// For the stage that takes vertices or the tessellator's points.
Request for_vertices(const Parts& parts) {
  const auto& tessellation = parts.state().tessellation;
  if (!tessellation || tessellation->off_chip) return {};
  return {.lds_bytes = parts.hull_lds_bytes, .use = {.lds = Channel::Lds}};
}

Request for_merged_half(const Parts& parts, std::array<u32, 2> threads) {
  return {.placement = {.threads = threads},
          .lds_bytes = std::max(own_lds_bytes(*parts.geometry), isa::kLdsGranule),
          .use = {.lds = Channel::EsGs}};
}

bool uses_lds(const ir::Function& function) {
  return std::ranges::any_of(function.events, [&](ir::Value event) {
    const ir::Inst& inst = function[event];
    return has(inst.op, ir::kAccess) && ir::Access::unpack(inst.imm).space == ir::Space::Shared;
  });
}

Result<HostShader> feeding(const PixelFeed* feed, Result<HostShader> shader) {
  if (shader && feed != nullptr) shader->function = feed->rewrite_vertices(shader->function);
  return shader;
}

}  // namespace

Result<HostShader> Halves::ls() {
  return lift_isolated(front_, *parts_.vertex,
                       {.lds_bytes = parts_.hull_lds_bytes, .use = {.lds = Channel::Lds}});
}

Result<HostShader> Halves::hs_for_patch() {
  const isa::TessellationState& state = *parts_.state().tessellation;
  return lift_isolated(
      front_, *parts_.hull,
      {.placement = {.threads = std::array{state.input_points, state.output_points}},
       .threads = parts_.threads_for_patch(),
       .lds_bytes = parts_.hull_lds_bytes,
       .use = {.lds = Channel::Lds},
       .preparation = {settle_patch_masks, true}});
}

Result<HostShader> Halves::hs_for_group() {
  const u32 threads = parts_.patches_in_block() * parts_.threads_for_patch();
  return lift_isolated(front_, *parts_.hull,
                       {.placement = {.threads = std::nullopt},
                        .threads = align_up(threads, parts_.hull->launch.wave_size),
                        .lds_bytes = parts_.hull_lds_bytes});
}

Result<HostShader> Halves::es() {
  const Part& part = parts_.before_geometry();
  return lift_isolated(
      front_, part,
      &part == parts_.geometry ? for_merged_half(parts_, {1, 0}) : for_vertices(parts_));
}

Result<HostShader> Halves::gs() {
  const bool is_merged = &parts_.before_geometry() == parts_.geometry;
  return lift_isolated(front_, *parts_.geometry,
                       is_merged ? for_merged_half(parts_, {0, 1}) : Request{});
}

Result<HostShader> Halves::last(std::optional<u32> stream) {
  const Part& part = *parts_.last;
  Request request = parts_.geometry != nullptr ? Request{} : for_vertices(parts_);
  request.placement.stream = stream;
  request.use.stream = stream.value_or(parts_.state().streams.rasterised);
  const bool is_ngg = part.launch.stage == isa::HardwareStage::Ngg;
  if (is_ngg) request.lds_bytes = own_lds_bytes(part);
  if (!request.use.lds && !is_ngg) request.lds_bytes = part.launch.lds_bytes;
  const bool has_rings = parts_.hull != nullptr || parts_.geometry != nullptr;
  isa::Launch launch = part.launch;
  launch.lds_bytes = request.lds_bytes;
  auto shader = has_rings ? lift_isolated(front_, part, request)
                          : front_.lift(part, launch, request.placement, {});
  if (shader && is_ngg && uses_lds(shader->function)) {
    return tl::unexpected(Error{.kind = ErrorKind::Unsupported,
                                .message = "the NGG shader's threads may pass data through LDS",
                                .part = part.index});
  }
  return feeding(parts_.feed, std::move(shader));
}

Result<HostShader> Halves::ngg_group(u32 threads) {
  const Request request{.placement = {.as_workgroup = true, .threads = std::nullopt},
                        .threads = threads,
                        .lds_bytes = own_lds_bytes(*parts_.last)};
  return feeding(parts_.feed, lift_isolated(front_, *parts_.last, request));
}

}  // namespace relane::routes
