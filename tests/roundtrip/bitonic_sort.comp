#version 450
// Sorts 512 keys in shared memory.
layout(local_size_x = 256) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Keys { uint keys[]; };  //! Keys = uints(1024)
layout(binding = 1) buffer Sorted { uint sorted[]; };  //! Sorted = zero_uints(1024)
shared uint row[512];

void main() {
  uint i = gl_LocalInvocationIndex, base = gl_WorkGroupID.x * 512;
  row[i] = keys[base + i];
  row[i + 256] = keys[base + i + 256];
  for (uint run = 2; run <= 512; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      barrier();
      uint low = 2 * i - (i & (gap - 1)), a = row[low], b = row[low + gap];
      if ((a > b) == ((low & run) == 0)) {
        row[low] = b;
        row[low + gap] = a;
      }
    }
  }
  barrier();
  sorted[base + i] = row[i];
  sorted[base + i + 256] = row[i + 256];
}
