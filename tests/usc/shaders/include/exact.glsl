// For results that must match bit for bit.
#include "inputs.glsl"
layout(binding = 2) writeonly buffer Results { uint results[]; };  //! Results = zero_uints(3072)

uint written = 0;
void put(uint value) { results[ID * 32 + written++] = value; }
void put(int value) { put(uint(value)); }
void put(bool value) { put(uint(value)); }
// Vulkan need not keep the sign of a zero.
void put(float value) { put(value == 0 ? 0 : floatBitsToUint(value)); }
