#version 450
// Single scattering through an atmosphere, in nested loops.
#include "include/screen.glsl"
layout(push_constant) uniform Push { vec3 sun; int steps; };  //! Push = pack(0.3, 0.3, 0.9, 8)
const vec3 SCATTER = vec3(0.058, 0.135, 0.331);

float density(vec3 p) { return exp(-max(length(p + vec3(0, 60, 0)) - 60, 0)); }

void main() {
  vec3 ray = normalize(vec3(uv.x - 0.5, 1 - uv.y, 0.7)), sum = vec3(0);
  float depth = 0, cosine = dot(ray, sun);
  for (int i = 0; i < steps; ++i) {
    vec3 p = ray * (i + 0.5);
    float here = density(p), to_sun = 0;
    depth += here;
    for (int k = 0; k < steps / 2; ++k) to_sun += density(p + sun * (k + 0.5));
    sum += here * exp(-SCATTER * (depth + to_sun));
  }
  color = vec4(to_srgb(filmic(2 * sum * SCATTER * (1 + cosine * cosine))), 1);
}
