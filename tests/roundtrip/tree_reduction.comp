#version 450
// Sums by halving in shared memory.
layout(local_size_x = 256) in;  //! groups = (4,)
layout(binding = 0) readonly buffer Values { vec4 values[]; };  //! Values = floats(4096, -1, 1)
layout(binding = 1) buffer Sums { float sums[]; };  //! Sums = zero_floats(4)
shared float partial[256];

void main() {
  uint i = gl_LocalInvocationIndex;
  partial[i] = dot(values[gl_GlobalInvocationID.x], vec4(1));
  for (uint span = 128; span > 0; span /= 2) {
    barrier();
    if (i < span) partial[i] += partial[i + span];
  }
  if (i == 0) sums[gl_WorkGroupID.x] = partial[0];
}
