#version 450
// Rays that stop at different steps.
#include "include/distance_field.glsl"
layout(local_size_x = 8, local_size_y = 8) in;  //! groups = (3, 3)
layout(binding = 0) buffer Pixels { vec4 pixels[]; };  //! Pixels = zero_floats(24 * 24 * 4)
layout(push_constant) uniform Push { uint size; int steps; };  //! Push = pack(24, 96)

void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  pixels[at.y * size + at.x] = vec4(march(2 * vec2(at) / size - 1, steps), 1);
}
