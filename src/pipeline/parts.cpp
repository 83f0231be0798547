#include "pipeline/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"

namespace relane {
namespace {

struct NamedStage {
  Stage stage;
  std::string_view name;
};

/// Those that VGT_SHADER_STAGES_EN asks for, before the rasteriser.
std::vector<NamedStage> enabled_stages(const isa::Launch& launch) {
  const isa::GraphicsLaunch& state = launch.graphics;
  const bool merges = isa::traits_of(launch.arch).merges_stages;
  const bool tessellates = state.tessellation.has_value();
  const bool has_geometry = state.geometry.has_shader;
  std::vector<NamedStage> stages;
  if (!merges || (!tessellates && !has_geometry)) stages.push_back({Stage::Vertex, "vertex"});
  if (tessellates) stages.push_back({Stage::Hull, "hull"});
  if (tessellates && !(merges && has_geometry)) stages.push_back({Stage::Domain, "domain"});
  if (has_geometry) stages.push_back({Stage::Geometry, "geometry"});
  if (has_geometry && !state.vertex.ngg) stages.push_back({Stage::Copy, "copy"});
  return stages;
}

bool share_state(const isa::GraphicsLaunch& one, const isa::GraphicsLaunch& other) {
  return one.primitive_type == other.primitive_type && one.tessellation == other.tessellation &&
         one.geometry == other.geometry && one.streams == other.streams &&
         one.vertex.ngg == other.vertex.ngg;
}

tl::unexpected<Error> wrong_part(u32 part, std::string message) {
  return tl::unexpected(Error{.message = std::move(message), .part = part});
}

}  // namespace

Result<std::vector<routes::Part>> describe_parts(std::span<const Shader> shaders) {
  if (shaders.empty()) return fail(ErrorKind::InvalidInput, "a program has no parts");
  std::vector<routes::Part> parts;
  for (const Shader& shader : shaders) {
    const auto index = static_cast<u32>(parts.size());
    if (shader.arch != shaders[0].arch)
      return wrong_part(index, "the parts of a program are for different architectures");
    const bool is_last = index + 1 == shaders.size();
    if ((shader.stage == Stage::Compute && shaders.size() > 1) ||
        (shader.stage == Stage::Pixel && !is_last))
      return wrong_part(index,
                        "a program is one compute shader, or a draw's shaders in their order");
    auto launch = isa::describe_launch(shader);
    if (!launch) {
      launch.error().part = index;
      return pass_on(launch);
    }
    parts.push_back({&shader, index, std::move(*launch)});
  }
  return parts;
}

Result<routes::Parts> arrange_parts(std::span<const routes::Part> parts) {
  const routes::Part& first = parts.front();
  const std::vector<NamedStage> wanted = enabled_stages(first.launch);
  const auto stage_of = [](const routes::Part& part) { return part.shader->stage; };
  if (!std::ranges::equal(parts, wanted, {}, stage_of, &NamedStage::stage)) {
    std::vector<std::string_view> names;
    for (const NamedStage& each : wanted) names.push_back(each.name);
    return fail(ErrorKind::InvalidInput,
                "by VGT_SHADER_STAGES_EN, the program's parts before the pixel shader are: {}",
                fmt::join(names, ", "));
  }
  routes::Parts arranged{.vertex = &first, .last = &parts.back()};
  for (const routes::Part& part : parts) {
    if (!share_state(part.launch.graphics, first.launch.graphics))
      return wrong_part(part.index, "the parts of a program are given different VGT registers");
    if (stage_of(part) == Stage::Hull) arranged.hull = &part;
    if (stage_of(part) == Stage::Domain) arranged.domain = &part;
    if (stage_of(part) == Stage::Geometry) arranged.geometry = &part;
  }
  if (arranged.hull != nullptr) {
    if (arranged.domain == nullptr) arranged.domain = arranged.geometry;
    arranged.hull_lds_bytes = std::max({first.launch.graphics.lds_bytes, first.shader->lds_bytes,
                                        arranged.hull->shader->lds_bytes});
    if (arranged.hull_lds_bytes > isa::kMaxLdsBytes) {
      return wrong_part(first.index,
                        fmt::format("LDS_SIZE gives a hull workgroup {} bytes; the hardware has {}",
                                    arranged.hull_lds_bytes, isa::kMaxLdsBytes));
    }
  }
  return arranged;
}

}  // namespace relane
