#version 450
// An inclusive scan that doubles its stride, in two shared buffers.
layout(local_size_x = 256) in;  //! groups = (3,)
layout(binding = 0) readonly buffer Values { uint values[]; };  //! Values = uints(1024, 1000)
layout(binding = 1) buffer Sums { uint sums[]; };  //! Sums = zero_uints(768)
shared uint rows[2][256];

void main() {
  uint i = gl_LocalInvocationIndex, row = 0;
  rows[0][i] = values[gl_GlobalInvocationID.x];
  for (uint stride = 1; stride < 256; stride *= 2, row ^= 1) {
    barrier();
    rows[row ^ 1][i] = rows[row][i] + (i >= stride ? rows[row][i - stride] : 0);
  }
  sums[gl_GlobalInvocationID.x] = rows[row][i];
}
