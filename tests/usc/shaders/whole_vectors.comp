#version 460
// Bursts of 1 to 16 words, stored as they were loaded, or with their words moved about.
layout(local_size_x = 40) in;
struct Record { mat4 matrix; vec4 vector; vec2 pair; float single; uint tag; };
layout(binding = 0) readonly buffer Source { Record source[]; };  //! Source = floats(960)
layout(binding = 1) writeonly buffer Target { Record target[]; };  //! Target = zero_uints(1920)

void main() {
  uint id = gl_GlobalInvocationID.x;
  Record record = source[id];
  target[id] = record;
  record.vector = record.matrix[2].wzyx;
  record.matrix[0] = record.matrix[3];
  record.pair = vec2(record.single);
  target[40 + id] = record;
}
