//! View = pack(camera(0.6, 1.6, 2.9), camera(2.5, 4, 1.5, 1, 1.3), 0.6, 1.6, 2.9, 0.35, 0.5, 0.8, 0.3, 0.0)
layout(set = 0, binding = 0) uniform View {
  mat4 view_projection, sun_projection;
  vec3 eye;
  float time;
  vec3 sun;
};

// Spelled out and precise, so that every compiler puts a vertex in exactly the same place.
vec4 transform(mat4 m, vec4 v) {
  precise vec4 moved = m[0] * v.x + m[1] * v.y + m[2] * v.z + m[3] * v.w;
  return moved;
}
