#version 460
//! vertex = "distances.vert"
in float gl_ClipDistance[2];
in float gl_CullDistance[1];
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() {
  target = vec4(gl_ClipDistance[0], gl_ClipDistance[1], gl_CullDistance[0], gl_FrontFacing ? 1 : 2);
}
