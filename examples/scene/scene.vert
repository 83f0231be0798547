#version 450
//! mesh = torus_on_plane(64, 32)
layout(location = 0) in vec4 position;  //! position = attribute("rgb32f", "position")
layout(location = 1) in vec3 normal;    //! normal = attribute("rgba16_snorm", "normal")
layout(location = 2) in vec2 uv;        //! uv = attribute("rg16f", "uv")
layout(location = 0) out Vertex { vec3 position, normal; vec2 uv; } vertex;

void main() {
  vertex.position = position.xyz;
  vertex.normal = normal;
  vertex.uv = uv;
}
