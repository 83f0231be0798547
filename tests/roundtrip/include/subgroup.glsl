#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

// Results must not depend on the subgroup's size, since the guest's differs from the host's.
#define THREAD (gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID)
