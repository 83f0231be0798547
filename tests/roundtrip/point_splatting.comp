#version 450
// Rasterises points with image atomics, and claims cells by compare-and-swap.
layout(local_size_x = 64) in;  //! groups = (4,)
layout(binding = 0) readonly buffer Points { uint points[]; };  //! Points = uints(256)
layout(binding = 1, r32ui) uniform uimage2D nearest;  //! nearest = image("r32ui", 8, 8)
layout(binding = 2) buffer Cells { uint cells[]; };  //! Cells = zero_uints(16)

void main() {
  uint point = points[gl_GlobalInvocationID.x];
  imageAtomicMax(nearest, ivec2(point, point >> 3) & 7, point);
  uint seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCompSwap(cells[point >> 28], expected, min(expected + (point & 255), 2200));
  } while (seen != expected);
}
