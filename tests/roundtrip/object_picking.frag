#version 450
// The primitive id with no geometry shader, on a mesh so fine that most of it can be culled.
//! vertex = "mesh.vert"
//! mesh = torus_on_plane(48, 24)
//! cull = "back"
layout(location = 0) flat in vec3 world;
layout(location = 0) out vec4 hit;  //! hit = target("rgba16f")
layout(location = 1) out uint triangle;  //! triangle = target("r32ui")

void main() {
  hit = vec4(world, 1);
  triangle = gl_PrimitiveID + 1;
}
