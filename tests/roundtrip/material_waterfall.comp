#version 450
// Handles one material at a time, so that its constants are scalar, and counts its users.
#include "include/subgroup.glsl"
layout(local_size_x = 64) in;  //! groups = (4,)
layout(binding = 0) readonly buffer Ids { uint ids[]; };  //! Ids = uints(256, 6)
layout(binding = 1) uniform Materials { vec4 materials[8]; };  //! Materials = floats(32)
layout(binding = 2) buffer Colors { vec4 colors[]; };  //! Colors = zero_floats(1024)
layout(binding = 3) buffer Users { uint users[]; };  //! Users = zero_uints(8)

void main() {
  uint at = gl_GlobalInvocationID.x, id = ids[at];
  for (bool done = false; !done;) {
    uint chosen = subgroupBroadcastFirst(id);
    if (chosen == id) {
      colors[at] = materials[chosen] * sqrt(float(at));
      uint count = subgroupBallotBitCount(subgroupBallot(true));
      if (subgroupElect()) atomicAdd(users[chosen], count);
      done = true;
    }
  }
}
