// Bound by arithmetic: eight chains of multiply-adds, which settle rather than amplify rounding.
kernel void run(global const uint4* in, global float4* out, uint count) {
  const uint id = get_global_id(0);
  const float4 seed = convert_float4(in[id] & 0xffff) * (1.0f / 65536);
  float4 a = seed, b = seed.yzwx;
  for (uint round = 0; round < count; ++round) {
#pragma unroll
    for (int step = 0; step < 16; ++step) {
      a = fma(a, (float4)0.99f, seed);
      b = fma(b, (float4)0.5f, a);
    }
  }
  out[id] = a + b;
}
