#include "routes/plan.hpp"

#include "routes/exact/exact_route.hpp"
#include "routes/fast/fast_route.hpp"
#include "routes/inlining.hpp"
#include "routes/topology.hpp"
#include "support/error.hpp"

namespace relane::routes {
namespace {

bool draws_rectangles(const Parts& parts) {
  return parts.state().geometry.shapes[0] == isa::PrimitiveShape::Rectangle;
}

/// Vulkan may rotate the corners of a strip's triangle or a fan's for a geometry shader, and its
/// tessellator gives them in any order.
bool keeps_corners_in_order(const Parts& parts) {
  using enum isa::PrimitiveType;
  const isa::PrimitiveType type = parts.state().primitive_type;
  return parts.geometry == nullptr &&
         (type == Lines || type == LineStrip || type == Triangles || type == Rectangles);
}

bool generates_geometry(const Parts& parts) {
  return draws_rectangles(parts) || parts.primitive_feed() != nullptr;
}

/// All that rules the fast route out before any code is looked at.
Result<void> check_fast_state(const Parts& parts, FeatureSet features) {
  const isa::GraphicsLaunch& state = parts.state();
  const u32 part = parts.vertex->index;
  const bool needs_geometry = parts.geometry != nullptr || generates_geometry(parts) ||
                              isa::has_adjacency(state.primitive_type);
  if (parts.primitive_feed() != nullptr && !keeps_corners_in_order(parts))
    return not_fast("the pixel shader needs its primitive's corners in order", part);
  for (const auto& [needed, feature] :
       {std::pair{parts.hull != nullptr, Feature::TessellationShaders},
        {needs_geometry, Feature::GeometryShaders}}) {
    if (needed && !features.has(feature))
      return not_fast(fmt::format("the host lacks {}", feature_name(feature)), part);
  }
  if (state.primitive_type != isa::PrimitiveType::None && !vk_topology_of(state.primitive_type))
    return not_fast("Vulkan lacks the topology", part);
  if (state.restart && (state.restart->index & 0xffff) != 0xffff)
    return not_fast("Vulkan restarts strips only at the greatest index", part);
  const bool makes_primitives = parts.hull != nullptr || parts.geometry != nullptr;
  if (makes_primitives && (state.streams.enabled != 0 || state.streams.rasterised != 0))
    return not_fast("new primitives are written to streams in order", part);
  if (draws_rectangles(parts) && (makes_primitives || state.geometry.corners != 3))
    return not_fast("the rectangles are not the draw's own", part);
  return {};
}

/// The host's stages, in order. `last` is used up only if they are given.
Result<std::vector<HostShader>> link_host_stages(const Parts& parts, Halves& halves,
                                                 FrontEnd& front, HostShader& last) {
  std::vector<HostShader> shaders;
  const bool is_plain = parts.hull == nullptr && parts.geometry == nullptr;
  if (is_plain) {
    if (const ir::Value use = find_system_value(last.function, ir::SystemValue::PrimitiveId)) {
      return tl::unexpected(Error{ErrorKind::Unsupported,
                                  "Vulkan tells a vertex shader nothing of its primitive",
                                  last.function.offsets[use.id]});
    }
    if (!generates_geometry(parts)) {
      shaders.push_back(std::move(last));
      return shaders;
    }
    front.make_one_lane(last.function);
  }
  auto vertices = parts.geometry != nullptr ? halves.es() : last;
  if (!vertices) return pass_on(vertices);
  if (parts.hull != nullptr) {
    if (auto linked = link_tessellation(parts, halves, *vertices, shaders); !linked)
      return pass_on(linked);
  }
  std::optional<HostShader> geometry;
  if (parts.geometry != nullptr || is_plain) {
    auto linked = is_plain ? link_generated_geometry(parts, *vertices)
                           : link_geometry(parts, halves, *vertices, last);
    if (!linked) return pass_on(linked);
    geometry = std::move(*linked);
  }
  shaders.push_back(std::move(*vertices));
  if (geometry) shaders.push_back(std::move(*geometry));
  return shaders;
}

}  // namespace

Result<Plan> plan_route(const Parts& parts, FeatureSet features, FrontEnd& front) {
  const isa::GraphicsLaunch& state = parts.state();
  const u32 patch_size = state.tessellation ? state.tessellation->input_points : 0;
  Plan plan;
  plan.sizes.assembly = Assembly::of(state.primitive_type, patch_size);
  plan.sizes.restarts = state.restart.has_value();
  Halves halves(parts, front);

  const bool is_ngg = state.vertex.ngg;
  auto last =
      is_ngg && parts.geometry != nullptr
          ? not_fast("an NGG geometry shader assembles its own primitives", parts.geometry->index)
          : halves.last();
  if (!last && !is_ngg) return pass_on(last);
  auto stages = last.and_then([&](HostShader& shader) {
    return check_fast_state(parts, features).and_then([&] {
      return link_host_stages(parts, halves, front, shader);
    });
  });
  if (stages) {
    if (state.streams.enabled != 0) {
      plan.cause =
          not_fast("primitives are written to a stream in order", parts.last->index).value();
      if (auto planned = plan_stream_output(parts, halves, plan); !planned) return pass_on(planned);
    }
    std::ranges::move(*stages, std::back_inserter(plan.shaders));
    plan.end_pass({.vk_topology = vk_topology_of(state.primitive_type), .patch_size = patch_size});
    return plan;
  }
  // Impossible state is as impossible on the other route.
  if (stages.error().kind == ErrorKind::InvalidInput) return pass_on(stages);
  plan.cause = std::move(stages.error());
  if (last) front.make_one_lane(last->function);
  auto planned = plan_exact_route(parts, features, halves,
                                  last ? std::optional(std::move(*last)) : std::nullopt, plan);
  if (!planned) return pass_on(planned);
  return plan;
}

}  // namespace relane::routes
