#version 450
// Three projections of one mipmapped texture, blended by the normal.
#include "include/mesh_pixel.glsl"
//! albedo = texture("rgba8", 64, 64, levels=5)

void main() {
  vec3 weights = pow(abs(normalize(world_normal)) + 0.01, vec3(4));
  mat3 sides = mat3(texture(albedo, world.yz / 2).rgb, texture(albedo, world.zx / 2, 0.5).rgb,
                    textureProj(albedo, vec3(world.xy, 2)).rgb);
  color = vec4(sunlit(sides * weights / dot(weights, vec3(1))), 1);
}
