#version 450
// memory.cl, in GLSL.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Inputs { uvec4 inputs[]; };
layout(binding = 1) writeonly buffer Outputs { vec4 outputs[]; };
layout(push_constant) uniform Arguments { uint count; };

void main() {
  const uint id = gl_GlobalInvocationID.x;
  outputs[id] = vec4((inputs[id] + inputs[id ^ count]) >> 16);
}
