#version 450
// Gives each triangle of a strip the weights that a wireframe needs. A device may start a strip's
// triangle at any corner, so this starts at the leftmost.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in gl_PerVertex { vec4 gl_Position; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };
layout(location = 0) in Corner { vec4 shades[2]; } corners[];
layout(location = 0) out vec4 paint;
layout(location = 1) noperspective out vec3 weights;

void main() {
  int first = 0;
  for (int i = 1; i < 3; ++i) first = gl_in[i].gl_Position.x < gl_in[first].gl_Position.x ? i : first;
  for (int i = 0; i < 3; ++i) {
    int corner = (first + i) % 3;
    gl_Position = gl_in[corner].gl_Position;
    gl_ClipDistance[0] = 0.75 - gl_in[corner].gl_Position.y;
    paint = corners[corner].shades[gl_PrimitiveIDIn & 1];
    weights = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
    EmitVertex();
  }
}
