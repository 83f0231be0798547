#version 460
#include "include/close.glsl"

void main() {
  vec4 v = real4();
  put(fma(v.x, v.y, v.z)), put(v.x * v.y + v.z), put(v.z - v.x * v.y), put(-v.x * abs(v.y) - abs(v.z));
  put(v.x * v.y + floor(v.w)), put(clamp(v.x * v.y + v.z, 0, 1)), put(v * v.wzyx + 0.75);
  put(mix(v.x, v.y, v.z / 8));
}
