#version 460
#include "include/close.glsl"

void main() {
  vec4 v = real4();
  mat2x3 m = mat2x3(v.xyz, v.wzy);
  mat3x2 n = transpose(m) * 0.5;
  put(m * v.xy), put(v.xyz * m), put((n * m)[1]), put((m * n)[2]), put(outerProduct(v.xyz, v.zw)[1]);
  put(matrixCompMult(m, m)[0]), put(m[ID & 1]), put(n[ID % 3][ID & 1]);
}
