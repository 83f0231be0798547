#version 450
// Writes an indirect draw for each object, with its level of detail.
layout(local_size_x = 64) in;  //! groups = (3,)
struct Command { uint count, instances, first, base; };
layout(binding = 0) readonly buffer Bounds { vec4 bounds[]; };  //! Bounds = floats(768, -4, 4)
layout(binding = 1) buffer Commands { Command commands[]; };  //! Commands = zero_uints(768)
//! View = pack(camera(0, 1, 4), 900, 0, 0, 0, 300, 900, 0, 0, 60, 1200, 0, 0)
layout(binding = 2) uniform View { mat4 view; uvec4 levels[3]; };

void main() {
  uint at = gl_GlobalInvocationID.x;
  mat4 rows = transpose(view);
  vec4 centre = vec4(bounds[at].xyz, 1);
  bool inside = true;
  for (int side = 0; side < 4 && inside; ++side) {
    vec4 plane = rows[3] + (side % 2 == 0 ? 1 : -1) * rows[side / 2];
    inside = dot(plane, centre) > -abs(bounds[at].w) / 4 * length(plane.xyz);
  }
  uvec4 level = levels[clamp(int(dot(rows[3], centre) / 3), 0, 2)];
  commands[at] = Command(level.x, inside ? 1 : 0, level.y, at);
}
