// A PS4 compute shader: output[i] = scale * input[i]. s[0:1] point at the two buffers' descriptors,
// s2 is the scale, and the workgroup's id follows in s3.
#pragma once

#include <stdint.h>

static const uint32_t kScaleShader[] = {
    0xc0820100,              // s_load_dwordx4 s[4:7], s[0:1], 0x0
    0xc0840104,              // s_load_dwordx4 s[8:11], s[0:1], 0x4
    0x8f038603,              // s_lshl_b32 s3, s3, 6
    0x4a000003,              // v_add_i32 v0, vcc, s3, v0
    0xbf8c007f,              // s_waitcnt lgkmcnt(0)
    0xe0002000, 0x80010100,  // buffer_load_format_x v1, v0, s[4:7], 0 idxen
    0xbf8c0f70,              // s_waitcnt vmcnt(0)
    0x10020202,              // v_mul_f32 v1, s2, v1
    0xe0702000, 0x80020100,  // buffer_store_dword v1, v0, s[8:11], 0 idxen
    0xbf810000,              // s_endpgm
};
