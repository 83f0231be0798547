#version 460
// A tie may round either way, so the inputs avoid them.
#include "include/exact.glsl"

void main() {
  vec4 v = real4() * 0.171875;
  put(packUnorm4x8(v)), put(packSnorm4x8(v)), put(packUnorm2x16(v.xy)), put(packSnorm2x16(v.zw));
  put(packUnorm4x8(v.wzyx)), put(packSnorm4x8(v.xxxx)), put(packUnorm4x8(vec4(v.xy, 0, 1)));
  // Mesa 22 folds a negative constant wrongly in any byte but the last.
  put(packSnorm4x8(vec4(1, 0.3, 2, -0.7))), put(packUnorm2x16(vec2(0.25, 1)));
}
