#include "color.glsl"

struct Surface {
  vec3 albedo, normal;
  float roughness, metalness;
};

vec3 fresnel(Surface s, float cosine) {
  return mix(mix(vec3(0.04), s.albedo, s.metalness), vec3(1), pow(clamp(1 - cosine, 1e-4, 1), 5));
}

// Lambert and GGX, times the cosine of the light's angle.
vec3 shade(Surface s, vec3 to_eye, vec3 to_light) {
  vec3 halfway = normalize(to_eye + to_light);
  float nl = max(dot(s.normal, to_light), 0), nv = max(dot(s.normal, to_eye), 0.01);
  float nh = max(dot(s.normal, halfway), 0), a = s.roughness * s.roughness;
  float spread = nh * nh * (a * a - 1) + 1;
  float visibility = 0.5 / mix(2 * nl * nv, nl + nv, a);
  vec3 specular = fresnel(s, dot(to_eye, halfway)) * a * a / (PI * spread * spread) * visibility;
  return (s.albedo * (1 - s.metalness) / PI + specular) * nl;
}

// Falls smoothly to zero at the light's radius.
float falloff(vec3 offset, float radius) {
  float window = max(1 - dot(offset, offset) / (radius * radius), 0);
  return window * window / (1 + dot(offset, offset));
}
