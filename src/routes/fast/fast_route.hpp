// The route on which the guest's stages become the host's own. An error says what rules it out.
#pragma once

#include "routes/fast/varyings.hpp"
#include "routes/halves.hpp"

namespace relane::routes {

/// What Feature::GeometryShaders promises.
inline constexpr u32 kMostGeometryInputs = 64;
inline constexpr u32 kMostGeometryOutputs = 1024;

/// Adds the vertex and control shaders to `shaders`, and makes `domain` an evaluation shader.
Result<void> link_tessellation(const Parts& parts, Halves& halves, HostShader& domain,
                               std::vector<HostShader>& shaders);

/// Makes `es` the stage before a host geometry shader, which runs the copy shader too.
Result<HostShader> link_geometry(const Parts& parts, Halves& halves, HostShader& es,
                                 const HostShader& copy);

/// Likewise, for a generated geometry shader that draws a rectangle from three vertices, or passes
/// the pixel shader's feed, or both.
Result<HostShader> link_generated_geometry(const Parts& parts, HostShader& vertex);

inline tl::unexpected<Error> not_fast(std::string why, u32 part) {
  return tl::unexpected(
      Error{.kind = ErrorKind::Unsupported, .message = std::move(why), .part = part});
}

/// Says whose fault it is.
template <typename T>
Result<T> in_part(u32 part, Result<T> result) {
  if (!result) result.error().part = part;
  return result;
}

}  // namespace relane::routes
