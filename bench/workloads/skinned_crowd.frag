#version 450
// Bound by its vertices: 32 skinned instances of 33,153 each, in a small picture.
//! vertex = "../../tests/roundtrip/skinning.vert"
//! mesh = torus(256, 128)
//! joints = attribute("rgba8ui", uints(4 * 33153, 8))
//! weights = attribute("rgba16f", floats(4 * 33153, 0, 0.33))
//! instances = 32
//! size = (128, 128)
layout(location = 1) in vec3 world_normal;
layout(location = 3) in vec2 texcoord;
layout(location = 0) out vec4 color;

void main() { color = vec4(0.5 + 0.5 * world_normal, texcoord.x / 4); }
