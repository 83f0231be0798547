#version 450
// Lookups whose guest code depends on a reading of the hardware: layers, cube arrays, integer
// gathers, offsets that vary, and sizes.
layout(local_size_x = 64) in;  //! groups = (1, 1)
//! probes = texture("rgba16f", 16, 16, layers=18, levels=3)
layout(binding = 0) uniform samplerCubeArray probes;
//! ramps = texture("rgba16f", 32, 1, layers=3, levels=2)
layout(binding = 1) uniform sampler1DArray ramps;
//! materials = texture("r32ui", 16, 8, high=1000, sampler=sampler("nearest"))
layout(binding = 2) uniform usampler2D materials;
//! results = image("rgba32f", 64, 6)
layout(binding = 3, rgba32f) writeonly uniform image2D results;

void main() {
  int lane = int(gl_LocalInvocationIndex);
  vec2 at = (vec2(lane, lane * 5 % 64) + 0.25) / 64;
  vec3 ray = vec3(at - 0.5, lane % 2 - 0.5);
  ray = lane % 3 == 0 ? ray : lane % 3 == 1 ? ray.zxy : ray.yzx;
  vec4 rows[] = {
      textureLod(probes, vec4(ray, lane / 22), 1.5),
      textureLod(ramps, vec2(at.x, lane % 3), 0.5),
      vec4(textureGather(materials, at)),
      vec4(textureGatherOffset(materials, at, ivec2(lane % 7 - 3, lane % 5))),
      vec4(textureSize(probes, 1), textureQueryLevels(probes)),
      vec4(textureSize(ramps, 1), textureSize(materials, 0)),
  };
  for (int row = 0; row < rows.length(); ++row) imageStore(results, ivec2(lane, row), rows[row]);
}
