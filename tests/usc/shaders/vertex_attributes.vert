#version 460
//! size = (24, 16)
//! mesh = plane(3, 3)
//! instances = 2
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;    //! tint = attribute("rgba8", floats(64))
layout(location = 3) in vec2 uv;      //! uv = attribute("rg16f", "uv")
layout(location = 4) in uvec2 place;  //! place = attribute("rg32ui", pack(0, 1, 1, 3), instanced=1)
layout(location = 0) out vec4 colour;

void main() {
  gl_Position = vec4(position.x / 8 + place.x - 0.5, position.z / 4, 0.5, 1);
  colour = tint * place.y + uv.xyxy;
}
