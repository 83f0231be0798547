#version 450
// A reduction in two dimensions with a signed step, and a uniform image load, over 4096 by 2048.
layout(local_size_x = 16, local_size_y = 16) in;  //! groups = (256, 128)
layout(binding = 0) uniform sampler2D frame;  //! frame = enlarged(texture("rgba16f", 64, 16, high=4), 64, 128)
layout(binding = 1, rgba16f) readonly uniform image2D exposure;  //! exposure = texture("rgba16f", 4, 4, levels=1, low=0.5)
layout(binding = 2) writeonly buffer Means { float means[]; };  //! Means = zero_floats(32768)
shared float sums[16][16];

void main() {
  ivec2 at = ivec2(gl_LocalInvocationID.xy);
  vec3 light = texelFetch(frame, ivec2(gl_GlobalInvocationID.xy), 0).rgb;
  sums[at.y][at.x] = log2(1 + dot(light, vec3(0.2, 0.7, 0.1)) * imageLoad(exposure, ivec2(0)).x);
  barrier();
  for (int step = 8; step > 0; step >>= 1) {
    if (at.x < step && at.y < step) {
      sums[at.y][at.x] += sums[at.y][at.x + step] + sums[at.y + step][at.x] + sums[at.y + step][at.x + step];
    }
    barrier();
  }
  if (at == ivec2(0)) means[gl_WorkGroupID.y * 256 + gl_WorkGroupID.x] = sums[0][0] / 256;
}
