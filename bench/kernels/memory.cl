// Bound by memory: two streams in and one out.
kernel void run(global const uint4* in, global float4* out, uint count) {
  const uint id = get_global_id(0);
  out[id] = convert_float4((in[id] + in[id ^ count]) >> 16);
}
