// For results whose last bits Vulkan leaves open.
#include "inputs.glsl"
layout(binding = 2) writeonly buffer Results { float results[]; };  //! Results = zero_floats(3072)

uint written = 0;
void put(float value) { results[ID * 32 + written++] = value; }
void put(vec2 value) { put(value.x), put(value.y); }
void put(vec3 value) { put(value.xy), put(value.z); }
void put(vec4 value) { put(value.xy), put(value.zw); }
