#version 450
// Fills four targets of different formats.
#include "include/mesh_pixel.glsl"
//! color = target("rgba8_srgb")
layout(location = 1) out vec2 packed_normal;  //! packed_normal = target("rg16_snorm")
layout(location = 2) out vec4 motion;  //! motion = target("rgba16f")
layout(location = 3) out uvec2 ids;  //! ids = target("rg16ui")
layout(push_constant) uniform Push { mat4 previous; uint object; };  //! Push = pack(camera(0.7, 1.6, 2.8), 513)

void main() {
  vec4 before = previous * vec4(world, 1);
  color = texture(albedo, texcoord);
  packed_normal = to_octahedron(normalize(world_normal + vec3(0, 1.5, 0)));
  motion = vec4(gl_FragCoord.xy / 32 - 1 - before.xy / before.w, gl_FragCoord.zw);
  ids = uvec2(object, uint(gl_FragCoord.x) ^ uint(gl_FragCoord.y));
}
