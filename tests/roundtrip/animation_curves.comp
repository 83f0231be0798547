#version 450
// Finds a keyframe by binary search and blends two rotations.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Times { float times[]; };  //! Times = floats(128, 0, 900)
layout(binding = 1) readonly buffer Keys { vec4 keys[]; };  //! Keys = floats(132, -1, 1)
layout(binding = 2) buffer Rotations { vec4 rotations[]; };  //! Rotations = zero_floats(512)

void main() {
  float time = times[gl_GlobalInvocationID.x];
  int low = 0, high = 32;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (middle * middle <= time) low = middle; else high = middle;
  }
  float t = (time - low * low) / (high * high - low * low);
  vec4 from = normalize(keys[low]), to = normalize(keys[high]);
  if (dot(from, to) < 0) to = -to;
  float angle = acos(min(dot(from, to), 0.999));
  rotations[gl_GlobalInvocationID.x] = normalize(from * sin((1 - t) * angle) + to * sin(t * angle));
}
