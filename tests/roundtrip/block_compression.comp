#version 450
// Encodes 4x4 blocks as BC4, in integers.
layout(local_size_x = 32) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Texels { uvec4 texels[]; };  //! Texels = uints(256)
layout(binding = 1) buffer Blocks { uvec2 blocks[]; };  //! Blocks = zero_uints(128)

void main() {
  uvec4 rows = texels[gl_GlobalInvocationID.x];
  uint values[16], low = 255, high = 0;
  for (int i = 0; i < 16; ++i) {
    values[i] = bitfieldExtract(rows[i / 4], i % 4 * 8, 8);
    low = min(low, values[i]);
    high = max(high, values[i]);
  }
  uvec2 codes = uvec2(0);
  for (int i = 0; i < 16; ++i) {
    uint step = 7 - (values[i] - low) * 7 / max(high - low, 1);
    codes[i / 8] |= (step == 0 ? 0 : step == 7 ? 1 : step + 1) << 3 * (i % 8);
  }
  blocks[gl_GlobalInvocationID.x] = uvec2(high | low << 8 | codes.x << 16, codes.x >> 16 | codes.y << 8);
}
