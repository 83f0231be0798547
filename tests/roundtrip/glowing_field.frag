#version 450
// A full-screen ray march.
#include "include/screen.glsl"
#include "include/distance_field.glsl"
layout(push_constant) uniform Push { int steps; };  //! Push = pack(96)

void main() { color = vec4(march(vec2(2, -2) * (uv - 0.5), steps), 1); }
