#version 460
layout(local_size_x = 5, local_size_y = 3, local_size_z = 4) in;  //! groups = (2, 3, 2)
layout(binding = 0) writeonly buffer Ids { uvec4 ids[]; };  //! Ids = zero_uints(5760)

void main() {
  uint group = (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  uint at = (group * 60 + gl_LocalInvocationIndex) * 2;
  ids[at] = uvec4(gl_LocalInvocationID, gl_NumWorkGroups.z);
  ids[at + 1] = uvec4(gl_GlobalInvocationID, gl_WorkGroupSize.y);
}
