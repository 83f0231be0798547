#version 450
// A private array that is too large for registers: a depth-first walk, in a million threads.
layout(local_size_x = 64) in;  //! groups = (16384,)
layout(binding = 0) readonly buffer Nodes { uint nodes[]; };  //! Nodes = uints(4096, 4096)
layout(binding = 1) writeonly buffer Sums { uint sums[]; };  //! Sums = zero_uints(1048576)
layout(push_constant) uniform Push { uint visits; };  //! Push = pack(64)

void main() {
  uint stack[96], depth = 1, sum = 0;
  stack[0] = gl_GlobalInvocationID.x >> 3 & 4095;
  for (uint visit = 0; visit < visits && depth > 0; ++visit) {
    uint node = nodes[stack[--depth]];
    sum += node;
    if (node % 8 != 0) stack[depth++] = node;
    if (node % 4 != 1) stack[depth++] = node ^ visit;
  }
  sums[gl_GlobalInvocationID.x] = sum;
}
