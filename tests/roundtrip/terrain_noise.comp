#version 450
// Heights and normals from warped fractal noise.
#include "include/hash.glsl"
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (2, 2)
layout(binding = 0, rgba8) writeonly uniform image2D terrain;  //! terrain = image("rgba8", 16, 16)
layout(push_constant) uniform Push { vec2 origin; int octaves; };  //! Push = pack(-3.3, 1.7, 4)

float height(vec2 p) { return fractal_noise(p + value_noise(p), octaves); }

void main() {
  vec2 p = origin + vec2(gl_GlobalInvocationID.xy) * 0.21;
  float here = height(p);
  vec3 normal = normalize(vec3(here - height(p + vec2(0.1, 0)), 0.1, here - height(p + vec2(0, 0.1))));
  imageStore(terrain, ivec2(gl_GlobalInvocationID.xy), vec4(normal * 0.5 + 0.5, here));
}
