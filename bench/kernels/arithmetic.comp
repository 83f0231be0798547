#version 450
// arithmetic.cl, in GLSL.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Inputs { uvec4 inputs[]; };
layout(binding = 1) writeonly buffer Outputs { vec4 outputs[]; };
layout(push_constant) uniform Arguments { uint count; };

void main() {
  const uint id = gl_GlobalInvocationID.x;
  const vec4 seed = vec4(inputs[id] & 0xffffu) * (1.0 / 65536);
  vec4 a = seed, b = seed.yzwx;
  for (uint round = 0; round < count; ++round) {
    for (int step = 0; step < 16; ++step) {
      a = fma(a, vec4(0.99), seed);
      b = fma(b, vec4(0.5), a);
    }
  }
  outputs[id] = a + b;
}
