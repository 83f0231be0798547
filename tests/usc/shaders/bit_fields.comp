#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1);
  int count = int(ID % 33), first = int(word(2) % (33 - count)) & 31;
  put(bitfieldExtract(a, first, count)), put(bitfieldExtract(int(a), first, count));
  put(bitfieldInsert(a, b, first, count));
  put(bitfieldExtract(a, 8, 8)), put(bitfieldExtract(int(a), 27, 5)), put(bitfieldInsert(a, b, 4, 12));
}
