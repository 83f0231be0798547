#version 450
// Finds each tile's range of depth, then the lights that reach it.
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (4, 4)
layout(binding = 0) uniform sampler2D depths;  //! depths = texture("r32f", 32, 32)
layout(binding = 1) readonly buffer Lights { vec4 lights[]; };  //! Lights = floats(512)
layout(binding = 2) buffer Masks { uint masks[]; };  //! Masks = zero_uints(64)
shared uint nearest, farthest, visible[4];

void main() {
  uint i = gl_LocalInvocationIndex;
  if (i < 4) visible[i] = 0;
  if (i == 0) nearest = ~0u, farthest = 0;
  barrier();
  uint depth = floatBitsToUint(texelFetch(depths, ivec2(gl_GlobalInvocationID.xy), 0).x);
  atomicMin(nearest, depth);
  atomicMax(farthest, depth);
  barrier();
  vec3 low = vec3(vec2(gl_WorkGroupID.xy) / 4, uintBitsToFloat(nearest));
  vec3 high = vec3(low.xy + 0.25, uintBitsToFloat(farthest));
  for (uint light = i; light < 128; light += 64) {
    vec4 sphere = lights[light];
    if (distance(clamp(sphere.xyz, low, high), sphere.xyz) < sphere.w / 3) {
      atomicOr(visible[light / 32], 1u << light % 32);
    }
  }
  barrier();
  if (i < 4) masks[(gl_WorkGroupID.y * 4 + gl_WorkGroupID.x) * 4 + i] = visible[i];
}
