#version 460
layout(local_size_x = 8, local_size_y = 6) in;  //! groups = (2,)
layout(binding = 0, rgba32f) readonly uniform image2D source;  //! source = texture("rgba32f", 16, 6, low=-1)
layout(binding = 1, rgba8) writeonly uniform image2D bytes;  //! bytes = image("rgba8", 13, 5)
layout(binding = 2, rg16_snorm) uniform image1DArray lines;  //! lines = texture("rg16_snorm", 16, 1, 6)
layout(binding = 3, rgba16f) writeonly uniform image3D volume;  //! volume = image("rgba16f", 8, 6, 2)
layout(binding = 4, rgba16i) writeonly uniform iimageCube cube;  //! cube = image("rgba16i", 4, 4, 6)
layout(binding = 5, rgb10_a2) writeonly uniform image2D tens;  //! tens = image("rgb10_a2", 16, 6)
layout(binding = 6, r11f_g11f_b10f) writeonly uniform image2D small;  //! small = image("r11f_g11f_b10f", 16, 6)
layout(binding = 7) writeonly uniform image2D unnamed;  //! unnamed = image("rgba16", 16, 6)

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  vec4 texel = imageLoad(source, at);
  imageStore(bytes, at, texel);  // Some fall outside it.
  imageStore(lines, at, imageLoad(lines, at).yxzw * texel);
  imageStore(volume, ivec3(at.x % 8, at.y, at.x / 8), texel * 100);
  imageStore(cube, ivec3(at.x % 4, at.x / 4, at.y), ivec4(imageSize(cube), imageSize(lines)) - at.x);
  imageStore(tens, at, texel);
  imageStore(small, at, floor(abs(texel) * 16));
  imageStore(unnamed, at, texel);
}
