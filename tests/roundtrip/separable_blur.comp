#version 450
// One pass of a Gaussian blur, with its row cached in shared memory.
layout(local_size_x = 64) in;  //! groups = (2, 4)
layout(binding = 0) uniform sampler2D source;  //! source = texture("rgba16f", 128, 4, high=4)
layout(binding = 1, rgba16f) writeonly uniform image2D blurred;  //! blurred = image("rgba16f", 128, 4)
const float WEIGHTS[5] = {0.227, 0.194, 0.122, 0.054, 0.016};
shared vec4 row[72];

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy), last = textureSize(source, 0) - 1;
  int i = int(gl_LocalInvocationIndex);
  row[i] = texelFetch(source, clamp(at - ivec2(4, 0), ivec2(0), last), 0);
  if (i < 8) row[i + 64] = texelFetch(source, min(at + ivec2(60, 0), last), 0);
  barrier();
  vec4 sum = vec4(0);
  for (int tap = -4; tap <= 4; ++tap) sum += WEIGHTS[abs(tap)] * row[i + 4 + tap];
  imageStore(blurred, at, sum);
}
