#version 450
#include "include/tessellation.glsl"
layout(isolines, fractional_even_spacing) in;
layout(push_constant) uniform Look { float height; };  //! Look = pack(1.0)
layout(location = 0) in vec4 root[];
layout(location = 1) patch in vec4 green;
layout(location = 0) out vec4 spine;
layout(location = 1) out vec4 shade;

void main() {
  float up = float(step_of(gl_TessCoord.x, 4)) * 0.25;
  float side = float(step_of(gl_TessCoord.y, 2)) - 0.5;
  precise vec3 placed = root[0].xyz * vec3(1.5, 0, 1.5);
  placed += vec3((side + root[0].w * 0.25) * up * up, up - 0.5, side * 0.125) * height;
  precise float width = (0.0625 - 0.046875 * up) * height;
  spine = vec4(placed, width);
  shade = green * (0.4 + 0.6 * up);
}
