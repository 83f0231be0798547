#version 450
// Draws each triangle's outline in two viewports, seen from the eye and from the sun.
#include "include/view.glsl"
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in vec4 point[];
layout(location = 1) in vec3 facing[];
layout(location = 0) out vec4 paint;

void main() {
  for (int i = 0; i < 4; ++i) {
    gl_Position = transform(gl_InvocationID == 0 ? view_projection : sun_projection, point[i % 3]);
    gl_ViewportIndex = gl_InvocationID;
    paint = vec4(0.5 + 0.5 * facing[i % 3], 1);
    EmitVertex();
  }
}
