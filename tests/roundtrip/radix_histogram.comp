#version 450
// Counts one digit of every key, first in shared memory.
layout(local_size_x = 128) in;  //! groups = (3,)
layout(binding = 0) readonly buffer Keys { uint keys[]; };  //! Keys = uints(2000)
layout(binding = 1) buffer Counts { uint counts[]; };  //! Counts = zero_uints(128)
layout(push_constant) uniform Push { int shift; };  //! Push = pack(9)
shared uint bins[128];

void main() {
  uint bin = gl_LocalInvocationIndex;
  bins[bin] = 0;
  barrier();
  for (uint i = gl_GlobalInvocationID.x; i < keys.length(); i += gl_NumWorkGroups.x * 128) {
    atomicAdd(bins[bitfieldExtract(keys[i], shift, 7)], 1);
  }
  barrier();
  if (bins[bin] != 0) atomicAdd(counts[bin], bins[bin]);
}
