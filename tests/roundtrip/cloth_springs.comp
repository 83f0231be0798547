#version 450
// A Verlet step for a grid of springs, whose top row is pinned.
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (2, 2)
layout(set = 0, binding = 0) readonly buffer Now { vec4 now[]; };  //! Now = floats(1024)
layout(set = 1, binding = 0) buffer Before { vec4 before[]; };  //! Before = floats(1024)
//! Push = pack(14, 15, 0.1, 0.3)
layout(push_constant) uniform Push { ivec2 size; float rest, stiffness; };

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(at, size)) || at.y == 0) return;
  int own = at.y * size.x + at.x;
  vec3 pull = vec3(0, -0.01, 0);
  for (int y = max(at.y - 1, 0); y <= min(at.y + 1, size.y - 1); ++y) {
    for (int x = max(at.x - 1, 0); x <= min(at.x + 1, size.x - 1); ++x) {
      if (ivec2(x, y) == at) continue;
      vec3 spring = now[y * size.x + x].xyz - now[own].xyz;
      pull += stiffness * (spring - normalize(spring) * rest * length(vec2(x, y) - at));
    }
  }
  before[own].xyz = 1.98 * now[own].xyz - 0.98 * before[own].xyz + pull;
}
