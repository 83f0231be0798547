#version 460
#include "include/close.glsl"

void main() {
  vec3 a = real4().xyz, b = real4().wzx + 0.3;
  put(dot(a, b)), put(cross(a, b)), put(length(a)), put(distance(a, b)), put(normalize(b));
  put(reflect(a, normalize(b))), put(faceforward(a, b, vec3(1, 2, 3)));
}
