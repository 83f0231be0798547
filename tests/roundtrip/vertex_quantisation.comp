#version 450
// Widens packed vertex attributes, and packs them another way.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Packed { uvec2 packed_vertices[]; };  //! Packed = uints(256)
layout(binding = 1) buffer Wide { vec4 wide[]; };  //! Wide = zero_floats(512)
layout(binding = 2) buffer Narrow { uvec4 narrow[]; };  //! Narrow = zero_uints(512)

void main() {
  uint at = gl_GlobalInvocationID.x;
  uvec2 bits = packed_vertices[at];
  vec2 halves = unpackHalf2x16(bits.x & 0xb7ffb7ffu | 0x10001000u);
  wide[at] = unpackSnorm4x8(bits.y) + vec4(halves, unpackUnorm2x16(bits.y));
  narrow[at] = uvec4(packHalf2x16(halves.yx * 2), packUnorm4x8(unpackUnorm4x8(bits.y).wzyx),
                     packSnorm2x16(unpackSnorm2x16(bits.x).yx), bitfieldInsert(bits.x, bits.y, 5, 11));
}
