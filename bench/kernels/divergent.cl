// Divergent: Collatz walks, whose lengths and branches differ from one work-item to the next.
kernel void run(global const uint4* in, global float4* out, uint count) {
  const uint id = get_global_id(0);
  uint value = (in[id].x & 0xffff) + 1, steps = 0, odd_steps = 0, highest = 0;
  for (; value != 1 && steps < count; ++steps) {
    if (value & 1) {
      value = 3 * value + 1;
      highest = max(highest, value);
      ++odd_steps;
    } else {
      value >>= 1;
    }
  }
  out[id] = (float4)(steps, odd_steps, highest >> 8, value);
}
