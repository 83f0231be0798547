#version 450
// A texture that differs between threads, which a compiler makes a waterfall loop, over 2048 by 2048.
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (256, 256)
layout(binding = 0) uniform sampler2D materials[8];  //! materials = (texture("rgba8", 64, 64), texture("rgba8", 32, 32), texture("rgba8", 16, 16))
layout(binding = 1, rgba16f) writeonly uniform image2D shaded;  //! shaded = image("rgba16f", 2048, 2048)

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  uint material = (at.x / 6 + at.y / 5) & 7;
  imageStore(shaded, ivec2(at), textureLod(materials[nonuniformEXT(material)], vec2(at) / 512, 0));
}
