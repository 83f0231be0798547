#version 450
// Copies a table by strides, searches it, sums by a signed step and in two dimensions, and counts.
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) readonly buffer Limits { uint limits[]; };  //! Limits = uints(256, 500)
layout(binding = 1) buffer Found { uint total, count, slots[128], found[]; };  //! Found = zero_uints(258)
layout(binding = 2) uniform sampler2D scale;
layout(push_constant) uniform Push { int size; };  //! Push = pack(200)
shared uint table[256];
shared uint sums[128];
shared uint tile[8][16];

void main() {
  uint thread = gl_LocalInvocationIndex;
  uvec2 place = gl_LocalInvocationID.xy;
  for (uint at = thread; at < size; at += 128) table[at] = limits[at];
  barrier();

  uint last = 0;
  for (int i = size - 1; i >= int(thread); --i) {
    if ((table[i] & 1) != 0) continue;
    if (table[i] < thread) {
      last = i;
      break;
    }
  }
  uint factor = uint(texelFetch(scale, ivec2(0), 0).x * 8 + 0.3);
  found[thread] = factor == 0 ? last : last * factor;
  if (last % 3 == 0) slots[atomicAdd(count, 1)] = 7;

  sums[thread] = last;
  tile[place.y][place.x] = last ^ thread;
  barrier();
  for (int step = 64; step > 0; step >>= 1) {
    if (thread < step) sums[thread] += sums[thread + step];
    barrier();
  }
  for (uint step = 4; step > 0; step >>= 1) {
    if (place.y < step) tile[place.y][place.x] += tile[place.y + step][place.x];
    barrier();
  }
  if (place.y == 0) atomicAdd(total, sums[0] + tile[0][place.x]);
}
