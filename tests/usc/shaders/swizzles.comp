#version 460
#include "include/close.glsl"

void main() {
  vec4 v = real4();
  put(v.wzyx), put(v.xxyy), put(vec4(v.zw, v.xy) + 1);
  v.yw = v.wy;
  v[ID & 3] = 9;
  put(v), put(v[word(2) & 3]);
}
