#version 450
// A tiled matrix product through shared memory.
layout(local_size_x = 16, local_size_y = 16) in;  //! groups = (2, 2)
layout(binding = 0) readonly buffer A { float a[]; };  //! A = floats(1024, -1, 1)
layout(binding = 1) readonly buffer B { float b[]; };  //! B = floats(1024, -1, 1)
layout(binding = 2) buffer Product { float product[]; };  //! Product = zero_floats(1024)
layout(push_constant) uniform Push { uint size; };  //! Push = pack(32)
shared float tile_a[16][16], tile_b[16][16];

void main() {
  uvec2 local = gl_LocalInvocationID.xy, at = gl_GlobalInvocationID.xy;
  float sum = 0;
  for (uint base = 0; base < size; base += 16) {
    tile_a[local.y][local.x] = a[at.y * size + base + local.x];
    tile_b[local.y][local.x] = b[(base + local.y) * size + at.x];
    barrier();
    for (uint k = 0; k < 16; ++k) sum += tile_a[local.y][k] * tile_b[k][local.x];
    barrier();
  }
  product[at.y * size + at.x] = sum;
}
