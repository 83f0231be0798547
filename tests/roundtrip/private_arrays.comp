#version 450
// Short private arrays that are indexed by lane: a queue of pairs, a tally and a table.
layout(local_size_x = 64) in;  //! groups = (3,)
layout(binding = 0) readonly buffer Items { uint items[]; };  //! Items = uints(1024, 100000)
layout(binding = 1) writeonly buffer Totals { uvec4 totals[]; };  //! Totals = zero_uints(768)
layout(push_constant) uniform Push { uint steps; };  //! Push = pack(21)

void main() {
  uint at = gl_GlobalInvocationID.x, tally[12], table[9], sum = 0;
  uvec2 queue[8];
  for (uint i = 0; i < 12; ++i) tally[i] = 0;
  for (uint i = 0; i < 9; ++i) table[i] = items[at + 7 * i];
  for (uint i = 0; i < 8; ++i) queue[i] = uvec2(i, at);
  for (uint i = 0; i < steps; ++i) {
    uint item = items[(5 * at + i) & 1023];
    tally[item % 12] += table[item % 9];
    if ((item & 16) != 0) {
      uvec2 swapped = queue[item & 7];
      queue[item & 7] = queue[i & 7] + tally[3];
      queue[i & 7] = swapped;
    } else if (item > 70000) {
      tally[5] ^= queue[item >> 5 & 7].y;
      continue;
    }
    sum += tally[(item >> 8) % 12];
  }
  totals[at] = uvec4(queue[at & 7], tally[at % 12], sum);
}
