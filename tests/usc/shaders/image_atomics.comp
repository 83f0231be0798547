#version 460
// The shader works out each texel's twiddled address, for images that are not square.
layout(local_size_x = 48) in;  //! groups = (4,)
layout(binding = 0, r32ui) uniform uimage2D wide;  //! wide = image("r32ui", 21, 5)
layout(binding = 1, r32i) uniform iimage2DArray tall;  //! tall = image("r32i", 3, 17, 2)
layout(binding = 2, r32ui) uniform uimage3D volume;  //! volume = image("r32ui", 9, 3, 20)
layout(binding = 3, r32ui) uniform uimage1D line;  //! line = image("r32ui", 192, 1)

void main() {
  int id = int(gl_GlobalInvocationID.x);
  imageAtomicAdd(wide, ivec2(id % 21, id % 5), id);
  imageAtomicMin(tall, ivec3(id % 3, id % 17, id % 2), -id);
  imageAtomicMax(volume, ivec3(id % 9, id / 9 % 3, id % 20), id);
  imageAtomicCompSwap(line, id, id % 2, id + 1);
}
