#version 450
// Each tile is flat and upright on the screen, and its colour is linear, so its fractional levels
// show only if they leave a gap or an overlap.
layout(quads, fractional_even_spacing, cw) in;
layout(location = 0) in vec4 row[];
layout(location = 1) patch in vec4 slopes[4];
layout(location = 0) out vec4 paint;

void main() {
  vec2 tile = vec2(gl_PrimitiveID % 5, gl_PrimitiveID / 5);
  gl_Position = vec4((tile + gl_TessCoord.xy) * 0.375 - 0.9375, 0.5, 1);
  int chosen = gl_PrimitiveID % 4;
  paint = row[chosen] + 0.25 * (slopes[chosen] * gl_TessCoord.x + slopes[3 - chosen] * gl_TessCoord.y);
  paint.a = gl_TessLevelOuter[chosen] / 9;
}
