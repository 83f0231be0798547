#version 450
// Spheres drawn on quads, which write their own depth.
//! vertex = "billboards.vert"
//! depth = True
layout(location = 0) noperspective in vec2 corner;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;

void main() {
  float height = 1 - dot(corner, corner);
  if (height < 0.1) discard;
  gl_FragDepth = gl_FragCoord.z + 0.03 * (1 - sqrt(height));
  color = tint * max(dot(vec3(corner, sqrt(height)), vec3(0.4, -0.5, 0.7)), 0.1);
}
