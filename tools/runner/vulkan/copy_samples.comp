#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies between a multisampled array and an array with a layer ("plane") for each of its samples,
// since Vulkan's copy commands can't reach samples. A workgroup moves one texel of one plane.

layout(local_size_x = 1) in;

#ifdef TO_PLANES
layout(binding = 0) uniform utexture2DMSArray multisampled;
layout(binding = 1) writeonly uniform uimage2DArray planes;
#else
layout(binding = 0) writeonly uniform uimage2DMSArray multisampled;
layout(binding = 1) uniform utexture2DArray planes;
#endif

layout(push_constant) uniform Shape { int sample_count; };

void main() {
  ivec3 in_planes = ivec3(gl_WorkGroupID);
  ivec3 texel = ivec3(in_planes.xy, in_planes.z / sample_count);
  int sample_index = in_planes.z % sample_count;
#ifdef TO_PLANES
  imageStore(planes, in_planes, texelFetch(multisampled, texel, sample_index));
#else
  imageStore(multisampled, texel, sample_index, texelFetch(planes, in_planes, 0));
#endif
}
