#version 450
// Ripples that refract and reflect, under a clip plane.
#include "include/mesh_pixel.glsl"
//! vertex = "water.vert"

void main() {
  vec2 slope = vec2(0);
  for (int i = 1; i <= 4; ++i) {
    vec2 heading = vec2(cos(i * 0.7), sin(i * 0.7));
    slope += heading * cos(dot(heading, world.xz) * i + time) * 0.1 / i;
  }
  vec3 normal = normalize(world_normal + vec3(slope.x, 0, slope.y));
  vec3 below = texture(albedo, texcoord + 0.2 * refract(-to_eye(), normal, 0.75).xz).rgb;
  color = vec4(mix(below * vec3(0.3, 0.7, 0.8), vec3(0.8, 0.9, 1), pow(1.01 - abs(dot(normal, to_eye())), 3)), 1);
}
