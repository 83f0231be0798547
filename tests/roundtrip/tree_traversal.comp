#version 450
// Walks a bounding hierarchy with a stack, which is too large for registers.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Nodes { vec4 nodes[]; };  //! Nodes = floats(1024)
layout(binding = 1) readonly buffer Points { vec4 points[]; };  //! Points = floats(512)
layout(binding = 2) buffer Hits { uvec2 hits[]; };  //! Hits = zero_uints(256)

void main() {
  vec3 point = points[gl_GlobalInvocationID.x].xyz;
  uint stack[80], size = 1;
  uvec2 found = uvec2(0);
  stack[0] = 1;
  while (size > 0) {
    uint node = stack[--size];
    vec3 gap = abs(nodes[node].xyz - point);
    if (max(gap.x, max(gap.y, gap.z)) > 0.625) continue;
    if (node >= 64) {
      found = uvec2(found.x + 1, found.y * 31 + node);
      if (found.x == 12) break;
    } else {
      stack[size++] = 2 * node;
      stack[size++] = 2 * node + 1;
    }
  }
  hits[gl_GlobalInvocationID.x] = found;
}
