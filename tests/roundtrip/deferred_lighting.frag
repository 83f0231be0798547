#version 450
// Lights a geometry buffer, rebuilding positions from depth.
#include "include/brdf.glsl"
//! vertex = "full_screen.vert"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;  //! color = target("rgba16f")
layout(binding = 0) uniform sampler2D albedo;  //! albedo = texture("rgba8_srgb", 64, 64)
layout(binding = 1) uniform sampler2D normals;  //! normals = texture("rg16_snorm", 64, 64, low=-0.45, high=0.45)
layout(binding = 2) uniform sampler2D depths;  //! depths = texture("r32f", 64, 64)
//! Lights = pack(16, 0, 0, 0, floats(128, -1, 1))
layout(binding = 3) uniform Lights { int count; vec4 lights[32]; };

void main() {
  vec4 base = texture(albedo, uv);
  Surface s = Surface(base.rgb, from_octahedron(texture(normals, uv).xy), 0.5 + base.a / 2, 0.2);
  vec3 position = vec3(uv.x * 2 - 1, -1, uv.y * 2 - 1) / (0.6 + 0.3 * texture(depths, uv).x);
  vec3 sum = vec3(0);
  for (int i = 0; i < count; ++i) {
    vec3 offset = lights[2 * i].xyz - position;
    sum += abs(lights[2 * i + 1].rgb) * falloff(offset, 3) * shade(s, normalize(-position), normalize(offset));
  }
  color = vec4(4 * sum, 1);
}
