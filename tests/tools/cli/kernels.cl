kernel void scale(global const int* in, global int* out, int factor) {
  out[get_global_id(0)] = in[get_global_id(0)] * factor;
}

kernel void scalars(global double* out, char a, ushort b, long c, float d, double e, int2 f) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f.y;
}

kernel void reverse(global int* data, local int* shared) {
  const int id = get_local_id(0);
  shared[id] = data[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = shared[get_local_size(0) - 1 - id];
}

kernel void stray(global int* out, ulong distance) {
  volatile global int* far = out + distance;
  *far = 1;
  out[0] = *far + 5;
}

kernel void endless(volatile global int* flag) {
  while (*flag == 0) {
  }
}
