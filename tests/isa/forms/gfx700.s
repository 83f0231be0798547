; Operands and modifiers that the opcode list lacks. Each line must come back exactly as written.

s_mov_b64 flat_scratch, tba
s_add_u32 ttmp11, tma_hi, 0x12345678
s_and_b64 exec, vcc, -16
s_cselect_b32 m0, src_scc, src_execz
s_movk_i32 s103, 0x8000
s_cmpk_lt_u32 s1, 0xffff
s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 32), 0x3c0
s_waitcnt vmcnt(3) lgkmcnt(0)
s_cbranch_execnz -2
s_load_dwordx8 s[8:15], s[2:3], 0xff
s_load_dword s1, s[2:3], 0x100
s_buffer_load_dwordx2 vcc, s[4:7], m0
v_mov_b32_e32 v255, src_lds_direct
v_mul_f32_e32 v1, -4.0, v2
v_add_f32_e64 v1, -|v2|, neg(0.5) clamp div:2
v_addc_u32_e64 v1, s[2:3], v2, 64, s[4:5]
v_cmpx_lt_f64_e64 s[4:5], |v[1:2]|, 1.0
v_cndmask_b32_e64 v1, -v2, |v3|, exec
v_mac_f32_e64 v1, v2, s3 mul:4
v_madmk_f32 v1, v2, 0x40490fdb, v3
v_readlane_b32 vcc_lo, v1, m0
v_writelane_b32 v1, s2, 63
v_interp_p2_f32 v1, v2, attr31.w
v_interp_mov_f32 v1, p0, attr3.y
ds_write2st64_b64 v1, v[2:3], v[4:5] offset0:1 offset1:255
ds_add_rtn_u32 v1, v2, v3 offset:65535 gds
ds_swizzle_b32 v1, v2 offset:32795
buffer_load_dwordx4 v[4:7], v[2:3], s[4:7], 0 addr64 offset:4095 glc slc
buffer_load_dword v[4:5], v[2:3], s[4:7], s1 idxen offen tfe
buffer_load_dword v1, s[4:7], s1 offen lds
buffer_atomic_cmpswap_x2 v[4:7], v1, s[4:7], 0 offen glc
tbuffer_store_format_xyz v[1:3], v0, s[8:11], 0 format:125 idxen
flat_atomic_add v1, v[2:3], v4 glc slc
image_sample_c_lz_o v[1:3], v[4:8], s[8:15], s[16:19] dmask:0xb unorm da
image_load_mip v[0:4], v[4:7], s[8:15] dmask:0xf r128 tfe
image_atomic_cmpswap v[1:2], v[4:7], s[8:15] dmask:0x3 glc
exp mrt7 v1, v1, v2, v2 done compr vm
exp param31 v1, off, v3, off
