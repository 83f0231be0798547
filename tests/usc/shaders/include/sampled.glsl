// A grid of places to sample, none of them on a texel's edge.
layout(local_size_x = 48) in;  //! groups = (2,)
layout(binding = 0) writeonly buffer Results { vec4 results[]; };  //! Results = zero_floats(6144)

#define ID int(gl_GlobalInvocationID.x)

uint written = 0;
void put(vec4 value) { results[ID * 16 + written++] = value; }
void put(float value) { put(vec4(value)); }
vec3 place() { return vec3(ID % 7, ID % 11, ID % 5) * vec3(0.2371, 0.1433, 0.3119) - 0.2137; }
float level() { return ID % 9 * 0.41 - 0.5; }
