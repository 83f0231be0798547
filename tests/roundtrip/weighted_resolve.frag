#version 450
// Resolves multisampled colour, weighting each sample by its brightness and its coverage.
#extension GL_EXT_samplerless_texture_functions : require
//! vertex = "full_screen.vert"
//! size = (32, 32)
//! scene = texture("rgba16f", 32, 32, high=4, samples=4)
layout(binding = 0) uniform sampler2DMS scene;
//! coverage = texture("rg8", 32, 32, layers=2, samples=4)
layout(binding = 1) uniform texture2DMSArray coverage;
layout(location = 0) out vec4 color;  //! color = target("rgba16f")

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec4 sum = vec4(0);
  for (int i = 0; i < textureSamples(scene); ++i) {
    vec3 light = texelFetch(scene, texel, i).rgb;
    float covered = texelFetch(coverage, ivec3(texel, texel.x & 1), (i + texel.y) & 3).g;
    sum += vec4(light, 1) * (covered + 0.25) / (1 + light.g);
  }
  color = vec4(sum.rgb / sum.a, sum.a);
}
