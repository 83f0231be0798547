#version 450
// A loop over point lights, leaving out those too far away.
#include "include/mesh_pixel.glsl"
struct Light { vec4 place, tint; };
//! Lights = pack(12, 0, 0, 0, floats(96, -1.5, 1.5))
layout(set = 1, binding = 1) uniform Lights { int count; Light lights[12]; };

void main() {
  Surface s = Surface(texture(albedo, texcoord).rgb, normalize(world_normal), 0.6, 0.1);
  vec3 sum = vec3(0.02);
  for (int i = 0; i < count; ++i) {
    vec3 offset = lights[i].place.xyz - world;
    float strength = falloff(offset, 2 + lights[i].place.w);
    if (strength > 0) sum += 3 * strength * abs(lights[i].tint.rgb) * shade(s, to_eye(), normalize(offset));
  }
  color = vec4(sum, 1);
}
