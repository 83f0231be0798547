#version 460
// Vulkan leaves this open, but shaders count on a discarded lane to go on as a helper.
#include "include/colour.glsl"
layout(binding = 0) uniform sampler2D plane;  //! plane = texture("rgba32f", 32, 32, levels=5)
layout(binding = 1) readonly buffer Scales { float scales[]; };  //! Scales = floats(4)

void main() {
  int pattern = int(gl_FragCoord.x + gl_FragCoord.y) % 5;
  if (pattern == 4) discard;
  // Only the discard keeps this index in range.
  target = texture(plane, coordinate() * 2) * scales[pattern == 4 ? 1 << 26 : pattern];
}
