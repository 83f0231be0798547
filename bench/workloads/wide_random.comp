#version 450
// 64-bit products, sums, shifts and comparisons: 64 steps of a generator in a million threads.
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 64) in;  //! groups = (16384,)
layout(binding = 0) writeonly buffer Sums { uint64_t sums[]; };  //! Sums = zero_uints(2097152)
layout(push_constant) uniform Push { uint steps; };  //! Push = pack(64)

void main() {
  uint64_t state = gl_GlobalInvocationID.x, sum = 0, greatest = 0;
  for (uint i = 0; i < steps; ++i) {
    state = state * 6364136223846793005ul + 1442695040888963407ul;
    uint64_t mixed = (state ^ state >> 30) * 0xbf58476d1ce4e5b9ul;
    greatest = max(greatest, mixed);
    sum += mixed >> (uint(state >> 59) + 5);
  }
  sums[gl_GlobalInvocationID.x] = sum - greatest;
}
