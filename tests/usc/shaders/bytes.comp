#version 460
#extension GL_EXT_shader_8bit_storage : require
#include "include/exact.glsl"

layout(set = 1, binding = 0) buffer Bytes { uint8_t bytes[]; };  //! Bytes = uints(128)
layout(set = 1, binding = 1) readonly buffer Signed { int8_t samples[]; };  //! Signed = uints(128)

void main() {
  put(uint(bytes[ID])), put(int(samples[ID * 3 + 1]));
  bytes[ID] = uint8_t(ID * 77);
}
