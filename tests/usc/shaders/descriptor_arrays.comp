#version 460
#include "include/exact.glsl"

layout(set = 1, binding = 0) uniform Factor { uint factor; } factors[2];  //! Factor = uints(128)
layout(set = 1, binding = 1) buffer Table { uint values[]; } tables[3];  //! Table = uints(384)

void main() {
  put(tables[0].values[ID] * factors[1].factor), put(tables[2].values[ID] * factors[0].factor);
  tables[1 + gl_WorkGroupID.x].values[ID] += ID + factors[gl_WorkGroupID.x].factor;
}
