#version 460
#include "include/exact.glsl"

void main() {
  uint bits = word(2), path = 0;
  if ((bits & 1) != 0) {
    if ((bits & 2) != 0) {
      if ((bits & 4) != 0) put(path = 1); else put(path = 2);
      put(bits);
    } else if ((bits & 8) != 0) {
      put(path = 3);
    }
    path *= 10;
  } else {
    if ((bits & 16) != 0 && word(3) > word(1)) put(path = 4); else if (ID > 70) put(path = 5);
    path += 100;
  }
  put(path);
}
