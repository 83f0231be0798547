#version 450
// Burns holes with demote, and takes derivatives afterwards.
#extension GL_EXT_demote_to_helper_invocation : require
#include "include/mesh_pixel.glsl"
#include "include/hash.glsl"

void main() {
  float fuel = fractal_noise(gl_FragCoord.xy / 8, 2) - time;
  if (fuel < 0) demote;
  float ember = exp(-20 * fuel) + abs(dFdxFine(fuel));
  color = vec4(sunlit(texture(albedo, texcoord).rgb) + ember * vec3(1, 0.4, 0), 1);
}
