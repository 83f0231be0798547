#version 460
// Values cross between the two tasks of a workgroup, through registers on both sides of the last
// that an operand reaches.
#include "include/exact.glsl"

struct Entry { uvec2 pair; bool is_odd; };
shared uint first;
shared Entry entries[48];
shared uint table[48][16];
shared uint last;

void main() {
  uint own = gl_LocalInvocationIndex;
  entries[own] = Entry(uvec2(word(0), word(2)), word(3) % 2 == 1);
  for (uint i = 0; i < 16; ++i) table[own][i] = word(2) + i;
  if (own == 47) first = word(2), last = word(3);
  barrier();
  Entry other = entries[47 - own];
  put(other.pair.x), put(other.pair.y), put(other.is_odd), put(first), put(last);
  for (uint distance = 1; distance < 48; distance *= 2) {
    uint sum = table[own][3] + table[(own + distance) % 48][3];
    barrier();
    table[own][3] = sum;
    barrier();
  }
  put(table[(own + 33) % 48][3]), put(table[47][word(2) % 16]);
}
