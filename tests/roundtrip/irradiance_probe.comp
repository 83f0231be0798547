#version 450
// Projects a cube map onto the first spherical harmonics.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) uniform samplerCube sky;  //! sky = texture("rgba16f", 16, 16, 6, levels=2)
layout(binding = 1) buffer Probes { vec4 probes[]; };  //! Probes = zero_floats(24)
shared mat3x4 terms[64];

void main() {
  uint i = gl_LocalInvocationIndex;
  float z = 1 - (2 * i + 1) / 64.0, turn = 6.2831853 * fract(i * 0.618034) - 3.1415927;
  vec3 direction = vec3(sqrt(1 - z * z) * vec2(cos(turn), sin(turn)), z);
  vec3 radiance = textureLod(sky, direction, gl_WorkGroupID.x).rgb;
  terms[i] = outerProduct(vec4(0.282, 0.489 * direction), radiance);
  barrier();
  if (i >= 3) return;
  vec4 sum = vec4(0);
  for (int k = 0; k < 64; ++k) sum += terms[k][i];
  probes[3 * gl_WorkGroupID.x + i] = sum / 64;
}
