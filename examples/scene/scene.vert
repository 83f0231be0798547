#version 450
//! mesh = torus_on_plane(64, 32)
//! View = pack(camera(1.2, 1.9, 3.6, 1.6, 2.4), 1.2, 1.9, 3.6, 0.0)
layout(binding = 0) uniform View { mat4 view_projection; vec3 eye; };
layout(location = 0) in vec4 position;  //! position = attribute("rgb32f", "position")
layout(location = 1) in vec3 normal;    //! normal = attribute("rgba16_snorm", "normal")
layout(location = 2) in vec2 uv;        //! uv = attribute("rg16f", "uv")
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 texcoord;

void main() {
  gl_Position = view_projection * position;
  world = position.xyz;
  world_normal = normal;
  texcoord = uv;
}
