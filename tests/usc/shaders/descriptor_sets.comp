#version 460
#include "include/exact.glsl"

layout(set = 1, binding = 4) readonly buffer Near { uint near[]; };  //! Near = uints(96)
layout(set = 3, binding = 0) buffer Far { uint header; uvec4 far[]; };  //! Far = uints(390)

void main() {
  put(near[ID]), put(header), put(near.length()), put(far.length());
  far[ID].yz += near[95 - ID];
  put(far[ID].z);
}
