#version 460
#include "include/close.glsl"

void main() {
  vec4 v = real4();
  put(asin(v.x / 8)), put(acos(v.x / 8)), put(atan(v.y)), put(atan(v.z, v.w));
  put(sinh(v.x / 2)), put(cosh(v.x / 2)), put(tanh(v.x / 2));
  float whole;
  put(modf(v.y, whole)), put(whole);
  put(refract(normalize(v.zwx), normalize(v.wzy), 0.75));
  mat4 m = mat4(30) + mat4(v, v.wzyx, v.yxwz, v.zzxx);
  put(determinant(m)), put(determinant(mat3(m))), put(determinant(mat2(m)));
  put(inverse(m)[1] * 100), put(inverse(mat3(m))[2] * 100), put(inverse(mat2(m))[0] * 100);
}
