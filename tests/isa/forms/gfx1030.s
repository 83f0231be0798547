; Operands and modifiers that the opcode list lacks. Each line must come back exactly as written.

s_mov_b64 s[104:105], src_shared_base
s_add_u32 null, ttmp15, src_private_limit
s_waitcnt vmcnt(62) expcnt(1) lgkmcnt(33)
s_waitcnt_vscnt null, 0
s_call_b64 s[30:31], -32768
s_load_dwordx16 s[16:31], s[2:3], -0x10 glc dlc
s_buffer_load_dword s1, s[4:7], s2 offset:0xfffff
v_fma_f32 v1, 0x40490fdb, -s1, 0.15915494 mul:2
v_add_f64 v[1:2], 0x40091eb8, 0.15915494309189532
v_add_co_u32 v1, null, s2, s3 clamp
v_cmpx_eq_u32_e64 s1, 0x100
v_div_scale_f32 v1, vcc, -v2, v3, v4
v_fma_f16 v1, v2, v3, v4 op_sel:[1,0,1,1]
v_permlanex16_b32 v1, v2, s3, 0x76543210 op_sel:[1,0]
v_pk_fma_f16 v1, v2, 1.0, v4 op_sel:[1,0,0] op_sel_hi:[1,0,1] neg_lo:[0,1,0] neg_hi:[0,0,1] clamp
v_fma_mixhi_f16 v1, -v2, |v3|, v4 op_sel:[1,0,0] op_sel_hi:[1,1,0]
v_dot2_f32_f16 v1, v2, v3, v4 op_sel:[0,1,0]
v_add_f16_sdwa v1, -|s2|, v3 clamp mul:2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1 src1_sel:DWORD
v_or_b32_sdwa v1, sext(v2), 5 dst_sel:BYTE_3 dst_unused:UNUSED_SEXT src0_sel:BYTE_0 src1_sel:WORD_0
v_cmp_lt_i32_sdwa s[2:3], sext(v2), v3 src0_sel:BYTE_1 src1_sel:BYTE_2
v_cmpx_gt_f32_sdwa v2, -v3 src0_sel:DWORD src1_sel:DWORD
v_add_f32_dpp v1, -v2, |v3| quad_perm:[3,2,1,0] row_mask:0xa bank_mask:0x5 bound_ctrl:1 fi:1
v_mov_b32_dpp v1, v2 row_shr:15 row_mask:0xf bank_mask:0xf
v_mov_b32_dpp v1, v2 row_xmask:3 row_mask:0xf bank_mask:0xf
v_mov_b32_dpp v1, v2 row_half_mirror row_mask:0xf bank_mask:0xf
v_add_co_ci_u32_dpp v1, vcc, v2, v3, vcc dpp8:[7,6,5,4,3,2,1,0] fi:1
v_interp_p1_f32_e64 v1, -v2, attr5.z clamp
v_interp_p2_f16 v1, v2, attr1.y, |v3| high
ds_read_u16_d16_hi v1, v2 offset:6
buffer_store_format_d16_xyz v[1:2], v0, s[4:7], null idxen glc slc dlc
tbuffer_load_format_d16_xyzw v[1:2], off, s[4:7], 0 format:77
flat_load_dword v1, v[2:3] offset:2047
global_load_dwordx3 v[1:3], v[4:5], off offset:-2048 dlc
global_atomic_cmpswap_x2 v[1:2], v3, v[4:7], s[8:9] glc
scratch_store_short v1, v2, off offset:-4
scratch_load_dword v1, off, off offset:8
image_sample_c_d_cl_o v[1:4], [v9, v1, v8, v2, v7, v3, v6, v4, v5, v0, v255, v20], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_3D
image_sample_d_g16 v1, v[2:5], s[8:15], s[16:19] dmask:0x1 dim:SQ_RSRC_IMG_2D
image_gather4_l v[1:2], [v2, v7], s[8:15], s[16:19] dmask:0x4 dim:SQ_RSRC_IMG_2D_ARRAY a16 d16
image_bvh_intersect_ray v[0:3], v[4:11], s[4:7] a16
exp prim v1, off, off, off done
