#version 450
// Sines and cosines: 64 waves over a grid of 1024 by 1024.
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (128, 128)
layout(binding = 0) writeonly buffer Points { vec4 points[]; };  //! Points = zero_floats(4194304)
layout(binding = 1) uniform Waves { vec4 waves[64]; };  //! Waves = floats(256, -1, 1)
layout(push_constant) uniform Push { int count; float time; };  //! Push = pack(64, 1.5)

void main() {
  vec2 place = vec2(gl_GlobalInvocationID.xy) / 256;
  vec3 moved = vec3(0);
  for (int i = 0; i < count; ++i) {
    float phase = dot(waves[i].xy, place) + waves[i].z * time;
    moved += waves[i].w / 16 * vec3(waves[i].xy * cos(phase), sin(phase));
  }
  points[gl_GlobalInvocationID.y * 1024 + gl_GlobalInvocationID.x] = vec4(moved, 1);
}
