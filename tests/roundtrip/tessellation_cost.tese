#version 450
layout(triangles, fractional_odd_spacing, ccw) in;
layout(location = 0) in float weight[];
layout(location = 0) out vec3 place;
layout(location = 1) out int patch_id;

void main() {
  place = vec3(gl_TessCoord.xy, weight[gl_PrimitiveID % 3] + gl_TessLevelInner[0]);
  patch_id = gl_PrimitiveID;
}
