#version 450
// Integer division: each of 4 million threads takes 8 indices apart by sizes that it is given.
layout(local_size_x = 128) in;  //! groups = (32768,)
layout(binding = 0) readonly buffer Source { uint source[]; };  //! Source = uints(4096, 1000)
layout(binding = 1) writeonly buffer Sums { int sums[]; };  //! Sums = zero_uints(4194304)
layout(push_constant) uniform Push { uint width, height, depth, taps; };  //! Push = pack(37, 11, 9, 8)

void main() {
  int sum = 0;
  for (uint tap = 0; tap < taps; ++tap) {
    uint index = gl_GlobalInvocationID.x * taps + tap;
    uint x = index % width, y = index / width % height, z = index / (width * height) % depth;
    int value = int(source[(x * height + y) * depth + z]);
    sum += (int(index) - 5000000) / (value + 1);
  }
  sums[gl_GlobalInvocationID.x] = sum;
}
