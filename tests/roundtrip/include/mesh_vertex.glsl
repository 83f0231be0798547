#include "view.glsl"
//! mesh = torus_on_plane()
layout(location = 0) in vec4 position;  //! position = attribute("rgb32f", "position")
layout(location = 1) in vec3 normal;  //! normal = attribute("rgba8_snorm", "normal")
layout(location = 2) in vec3 tangent;  //! tangent = attribute("rgba16_snorm", "tangent")
layout(location = 3) in vec2 uv;  //! uv = attribute("rg16f", "uv")
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec3 world_tangent;
layout(location = 3) out vec2 texcoord;

void emit(vec4 placed, mat3 turn) {
  gl_Position = transform(view_projection, placed);
  world = placed.xyz;
  world_normal = turn * normal;
  world_tangent = turn * tangent;
  texcoord = uv;
}
