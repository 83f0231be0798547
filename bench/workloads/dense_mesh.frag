#version 450
// 262,144 triangles, of which NGG code can cull most.
//! vertex = "../../tests/roundtrip/mesh.vert"
//! mesh = torus(512, 256)
//! cull = "back"
//! size = (1024, 1024)
layout(location = 1) in vec3 world_normal;
layout(location = 0) out vec4 color;

void main() { color = vec4(0.5 + 0.5 * world_normal, 1); }
