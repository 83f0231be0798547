#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_demote_to_helper_invocation : require
//! vertex = "triangle.vert"
layout(location = 0) out uvec4 target;

void main() {
  uint own = uint(gl_FragCoord.x) * 0x9e3779b1u ^ uint(gl_FragCoord.y) * 0x85ebca6bu;
  if (own % 7 == 0) demote;
  target = uvec4(subgroupQuadSwapHorizontal(own), subgroupQuadSwapVertical(own),
                 subgroupQuadSwapDiagonal(own), subgroupQuadBroadcast(own, 2));
}
