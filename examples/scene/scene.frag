#version 450
// A glazed ring on cobbled ground, lit by a sun that casts a soft shadow.
#include "../../tests/roundtrip/include/brdf.glsl"
#include "ground.glsl"
//! tess_control = "scene.tesc"
//! tess_evaluation = "scene.tese"
//! View = pack(camera(1.2, 1.9, 3.6, 1.6, 2.4), 1.2, 1.9, 3.6, 0.0)
//! size = (640, 400)
//! samples = 4
//! clear = (0.07, 0.08, 0.11, 1)
layout(binding = 0) uniform View { mat4 view_projection; vec3 eye; };
layout(binding = 1) uniform sampler2D glaze;  //! glaze = texture("rgba8", 64, 64, levels=4)
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) flat in float on_ground;
layout(location = 0) out vec4 scene;

const vec3 SUN = normalize(vec3(-0.6, 0.9, 0.35));
const vec3 RING_AXIS = vec3(0, 0.87, 0.5);

float distance_to_ring(vec3 p) {
  float height = dot(p, RING_AXIS);
  return length(vec2(length(p - height * RING_AXIS) - 0.9, height)) - 0.38;
}

float sunlight(vec3 from) {
  float light = 1;
  for (float along = 0.1; along < 3 && light > 0;) {
    float gap = distance_to_ring(from + along * SUN);
    light = min(light, 7 * gap / along + 0.2);
    along += max(gap, 0.03);
  }
  return smoothstep(0, 1, light);
}

vec3 marbled(vec3 paint) {
  vec3 ground = mix(vec3(0.01, 0.12, 0.2), vec3(0.02, 0.35, 0.33), paint.b);
  return mix(ground, vec3(0.8, 0.42, 0.12), smoothstep(0.5, 0.8, sin(22 * paint.r + 9 * paint.g)));
}

void main() {
  bool on_floor = on_ground != 0;
  vec3 normal = on_floor ? ground_normal(world.xz) : normalize(world_normal);
  vec3 to_eye = normalize(eye - world), paint = texture(glaze, texcoord).rgb;
  float stone = 0.25 + 0.75 * smoothstep(0.1, 0.5, cobble(world.xz));

  Surface s = on_floor ? Surface(mix(vec3(0.27, 0.24, 0.2), paint.ggg, 0.15) * stone, normal, 0.6, 0)
                       : Surface(marbled(paint), normal, 0.4, 0.1);
  float open = on_floor ? clamp(0.3 + distance_to_ring(world), 0, 1) : 0.65 + 0.35 * normal.y;
  vec3 light = 3 * vec3(1, 0.92, 0.8) * sunlight(world + 0.04 * normal) * shade(s, to_eye, SUN) +
               vec3(0.16, 0.19, 0.26) * open * (s.albedo + fresnel(s, dot(normal, to_eye)));
  float fog = smoothstep(1.4, 3, length(world.xz));
  scene = vec4(mix(to_srgb(filmic(light)), vec3(0.07, 0.08, 0.11), fog), 1);
}
