#include "view.glsl"
#include "brdf.glsl"
//! vertex = "mesh.vert"
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec3 world_tangent;
layout(location = 3) in vec2 texcoord;
layout(location = 0) out vec4 color;
layout(set = 1, binding = 0) uniform sampler2D albedo;  //! albedo = texture("rgba8", 32, 32)

vec3 to_eye() { return normalize(eye - world); }

mat3 tangent_frame() {
  vec3 n = normalize(world_normal), t = normalize(world_tangent);
  return mat3(t, cross(n, t), n);
}

vec3 sunlit(vec3 base) { return base * (0.2 + max(dot(normalize(world_normal), sun), 0)); }
