#version 450
// Normal mapping, a shadowed sun and image-based lighting.
#include "include/mesh_pixel.glsl"
layout(set = 1, binding = 1) uniform sampler2D bumps;  //! bumps = texture("rg8_snorm", 32, 32, low=-0.4, high=0.4)
layout(set = 1, binding = 2) uniform sampler2D finish;  //! finish = texture("rg8", 16, 16, low=0.4)
layout(set = 1, binding = 3) uniform samplerCube sky;  //! sky = texture("rgba16f", 16, 16, 6, levels=3, low=0.3, high=0.6)
//! shadows = texture("r32f", 16, 16, low=0.85, sampler=sampler(wrap="clamp", shadow=1))
layout(set = 1, binding = 4) uniform sampler2DShadow shadows;

void main() {
  vec2 bump = texture(bumps, texcoord).xy, material = texture(finish, texcoord).xy;
  vec3 normal = tangent_frame() * vec3(bump, sqrt(1 - dot(bump, bump)));
  Surface s = Surface(texture(albedo, texcoord).rgb, normalize(normal), material.x, material.y);
  vec4 seen = sun_projection * vec4(world, 1);
  float lit = texture(shadows, vec3(seen.xy / seen.w * 0.5 + 0.5, seen.z / seen.w));
  vec3 mirrored = textureLod(sky, reflect(-to_eye(), s.normal), 2 * s.roughness).rgb;
  vec3 light = (1 + 0.25 * lit) * shade(s, to_eye(), sun) + mirrored * fresnel(s, dot(s.normal, to_eye()));
  color = vec4(light, 1);
}
