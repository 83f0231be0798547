#version 460
#include "include/colour.glsl"
layout(location = 1) out vec4 coarse;  //! coarse = target("rgba32f")

void main() {
  vec2 at = coordinate() * coordinate().yx * 30;
  target = vec4(dFdxFine(at.x), dFdyFine(at.y), fwidthFine(at));
  // A coarse derivative may be either row's, so these have the same in both.
  vec2 plain = gl_FragCoord.xy * gl_FragCoord.xy;
  coarse = vec4(dFdxCoarse(plain.x), dFdy(plain.y), fwidthCoarse(plain.x), fwidth(plain.y));
}
