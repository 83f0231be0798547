#version 450
// divergent.cl, in GLSL.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Inputs { uvec4 inputs[]; };
layout(binding = 1) writeonly buffer Outputs { vec4 outputs[]; };
layout(push_constant) uniform Arguments { uint count; };

void main() {
  const uint id = gl_GlobalInvocationID.x;
  uint value = (inputs[id].x & 0xffffu) + 1, steps = 0, odd_steps = 0, highest = 0;
  for (; value != 1 && steps < count; ++steps) {
    if ((value & 1u) != 0) {
      value = 3 * value + 1;
      highest = max(highest, value);
      ++odd_steps;
    } else {
      value >>= 1;
    }
  }
  outputs[id] = vec4(steps, odd_steps, highest >> 8, value);
}
