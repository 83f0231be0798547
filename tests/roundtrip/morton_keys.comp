#version 450
// Sorting keys from 64-bit arithmetic, carries and bit scans.
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Cells { uvec2 cells[]; };  //! Cells = uints(256)
layout(binding = 1) buffer Keys { uvec4 keys[]; };  //! Keys = zero_uints(512)

uint64_t spread(uint64_t x) {
  x = (x | x << 16) & 0x0000ffff0000fffful;
  x = (x | x << 8) & 0x00ff00ff00ff00fful;
  x = (x | x << 4) & 0x0f0f0f0f0f0f0f0ful;
  x = (x | x << 2) & 0x3333333333333333ul;
  return (x | x << 1) & 0x5555555555555555ul;
}

void main() {
  uvec2 cell = cells[gl_GlobalInvocationID.x];
  uint64_t key = spread(cell.x) | spread(cell.y) << 1;
  uint64_t mixed = (key * 6364136223846793005ul + 1442695040888963407ul) >> (cell.x & 63);
  int scans = findMSB(int(cell.y)) + 64 * findLSB(cell.x) + 4096 * bitCount(cell.y);
  keys[gl_GlobalInvocationID.x] = uvec4(unpackUint2x32(mixed), scans, int(cell.x) / int(cell.y >> 20 | 1));
}
