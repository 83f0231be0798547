#version 450
#include "include/painted.glsl"
//! vertex = "wireframe.vert"
//! geometry = "wireframe.geom"
//! topology = "triangle_strip"
layout(location = 1) noperspective in vec3 weights;

void main() {
  float inside = smoothstep(0, 0.3, min(weights.x, min(weights.y, weights.z)));
  color = mix(vec4(weights, gl_FrontFacing), paint, inside);
}
