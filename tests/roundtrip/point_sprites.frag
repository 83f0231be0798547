#version 450
// Blending shows whether the sprites keep their order.
//! vertex = "particles.vert"
//! geometry = "point_sprites.geom"
layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 paint;
layout(location = 0) out vec4 color;  //! color = target("rgba32f", "alpha")
layout(location = 1) out uint topmost;  //! topmost = target("r32ui")

void main() {
  color = vec4(paint.rgb, paint.a * max(1 - dot(corner, corner), 0));
  topmost = gl_PrimitiveID;
}
