#version 460
// Neither a discarded fragment nor a helper may write memory.
//! vertex = "triangle.vert"
layout(binding = 0) buffer Counts { uint counts[]; };  //! Counts = zero_uints(400)
layout(location = 0) out uvec4 target;

void visit(uint trip, uvec2 pixel) {
  if (trip == pixel.x % 5) discard;
  atomicAdd(counts[trip], 1);
}

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  for (uint trip = 0; trip < pixel.y % 4; ++trip) visit(trip, pixel);
  counts[4 + pixel.y * 24 + pixel.x] = pixel.x + 1;
  target = uvec4(pixel, 7, 1);
}
