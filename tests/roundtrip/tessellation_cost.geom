#version 450
// A profiler's overlay, with a pixel for each patch. It sums the patch's triangles, their signed
// area and the segments on one edge, all of which Vulkan does fix.
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec3 place[];
layout(location = 1) in int patch_id[];
layout(location = 0) out vec4 paint;

void main() {
  vec2 a = place[1].xy - place[0].xy, b = place[2].xy - place[0].xy;
  int on_rim = int(place[0].x == 0) + int(place[1].x == 0) + int(place[2].x == 0);
  paint = vec4(1, a.x * b.y - a.y * b.x, on_rim == 2, place[0].z);
  gl_Position = vec4((vec2(patch_id[0] % 8, patch_id[0] / 8) + 0.5) * 0.25 - 1, 0.5, 1);
  gl_PointSize = 1;
  EmitVertex();
}
