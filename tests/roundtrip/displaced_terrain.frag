#version 450
//! vertex = "control_points.vert"
//! tess_control = "displaced_terrain.tesc"
//! tess_evaluation = "displaced_terrain.tese"
//! patch_size = 4
//! mesh = quads(plane(6, 6))
//! cull = "back"
layout(location = 0) in vec4 ground;
layout(location = 0) out vec4 color;

void main() {
  vec3 cover = mix(vec3(0.1, 0.4, 0.1), vec3(0.9), smoothstep(-0.9, 0.6, ground.y));
  color = vec4(mix(cover, vec3(0.5, 0.6, 0.8), 0.08 * (3 - ground.z)), ground.w / 8);
}
