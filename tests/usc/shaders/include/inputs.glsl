// A full task and a part of one in each workgroup.
layout(local_size_x = 48) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Words { uint words[]; };
//! Words = pack(0, 1, 2, 31, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff, uints(384))
layout(binding = 1) readonly buffer Reals { float reals[]; };
//! Reals = pack(0.0, 1.0, -1.0, 0.5, 2.5, -2.5, -0.25, 7.5, floats(384, -8, 8))

#define ID gl_GlobalInvocationID.x

// The first 64 invocations take each pair of the eight edge values, and the rest take noise.
uint pick(uint which) { return ID < 64 && which < 2 ? ID >> 3 * which & 7 : 8 + ID * 4 + which; }
uint word(uint which) { return words[pick(which)]; }
float real(uint which) { return reals[pick(which)]; }
vec4 real4() { return vec4(real(0), real(1), real(2), real(3)); }
