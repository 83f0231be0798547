#version 450
// Moves vertices that lie in typed buffers, and counts them by cell.
layout(local_size_x = 64) in;  //! groups = (4,)
//! positions = texture("rgba16f", 256, 1, low=-1)
layout(binding = 0) uniform samplerBuffer positions;
//! weights = texture("rg8", 256, 1)
layout(binding = 1) uniform samplerBuffer weights;
//! cells = texture("r16ui", 256, 1, high=15)
layout(binding = 2) uniform usamplerBuffer cells;
//! moved = texture("rgba8_snorm", 256, 1, low=-1)
layout(binding = 3, rgba8_snorm) uniform imageBuffer moved;
//! counts = image("r32ui", 16, 1)
layout(binding = 4, r32ui) uniform uimageBuffer counts;

void main() {
  int at = int(gl_GlobalInvocationID.x);
  vec4 weight = texelFetch(weights, textureSize(weights) - 1 - at);
  imageStore(moved, at, mix(imageLoad(moved, at), texelFetch(positions, at), weight));
  imageAtomicAdd(counts, int(texelFetch(cells, at).x), imageSize(counts));
}
