#version 450
// Two levels of a hierarchical depth buffer, from gathers.
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (2, 2)
layout(binding = 0) uniform sampler2D depths;  //! depths = texture("r32f", 32, 32)
layout(binding = 1, r32f) writeonly uniform image2D first;  //! first = image("r32f", 16, 16)
layout(binding = 2, r32f) writeonly uniform image2D second;  //! second = image("r32f", 8, 8)
shared float tile[8][8];

float greatest(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy), p = at % 8;
  float depth = greatest(textureGather(depths, (vec2(at) + 0.5) / imageSize(first)));
  imageStore(first, at, vec4(depth));
  tile[p.y][p.x] = depth;
  barrier();
  if (((p.x | p.y) & 1) != 0) return;
  vec4 block = vec4(depth, tile[p.y][p.x + 1], tile[p.y + 1][p.x], tile[p.y + 1][p.x + 1]);
  imageStore(second, at / 2, vec4(greatest(block)));
}
