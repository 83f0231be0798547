#version 450
// Integrates scattering from front to back through a volume.
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (1,)
layout(binding = 0) uniform sampler3D media;  //! media = texture("rgba16f", 8, 8, 8)
layout(binding = 1, rgba16f) writeonly uniform image3D fog;  //! fog = image("rgba16f", 8, 8, 8)

void main() {
  ivec3 size = imageSize(fog);
  vec4 sum = vec4(0, 0, 0, 1);
  for (ivec3 at = ivec3(gl_GlobalInvocationID.xy, 0); at.z < size.z; ++at.z) {
    vec4 medium = textureLod(media, (vec3(at) + 0.75) / size, 0);
    float passed = exp(-medium.a * 0.1 * (at.z + 1));
    sum = vec4(sum.rgb + sum.a * medium.rgb * (1 - passed), sum.a * passed);
    imageStore(fog, at, sum);
  }
}
