#version 460
//! vertex = "triangle.vert"
layout(location = 0) flat in vec4 colours[3];
layout(location = 3) flat in uvec2 tags;
layout(location = 0) out vec4 target;  //! target = target("rgba32f")
layout(location = 1) out uvec4 numbers;

void main() {
  target = colours[0] * colours[2].wzyx + colours[1];
  numbers = uvec4(tags, tags.x * tags.y, tags.x >> tags.y % 8);
}
