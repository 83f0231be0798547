; On a reversed integer operation, DPP moves the second source. On a float one it moves the first.
;; targets gfx1013/64 gfx1030/32
  v_mul_u32_u24 v4, 100, v0
  v_and_b32 v5, 3, v0
  v_sub v6, 0, v4
  v_subrev_nc_u32_dpp v7, v0, v4 quad_perm:[3,3,3,3] row_mask:0xf bank_mask:0xf
  v_lshlrev_b32_dpp v8, v5, v4 row_shr:1 row_mask:0xf bank_mask:0xf
  v_lshrrev_b32_dpp v9, v5, v4 dpp8:[7,6,5,4,3,2,1,0]
  v_ashrrev_i32_dpp v10, v5, v6 row_xmask:2 row_mask:0xf bank_mask:0xf
  v_subrev_nc_u32_dpp v11, v0, v0 row_shl:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
  s_mov_b64 vcc, -1
  .long 0x541808fa, 0xff00b100  ; v_subrev_co_ci_u32 v12, vcc, v0, v4, vcc quad_perm:[1,0,3,2]
  v_cvt_f32_u32 v13, v0
  v_cvt_f32_u32 v14, v4
  v_subrev_f32_dpp v13, v13, v14 quad_perm:[0,0,0,0] row_mask:0xf bank_mask:0xf
  v_cvt_u32_f32 v13, v13
;; expect v7 = 100 * (lane | 3) - lane
;; expect v8 = lane % 16 == 0 ? 0 : 100 * (lane - 1) << lane % 4
;; expect v9 = 100 * (lane ^ 7) >> lane % 4
;; expect v10 = 0 - ((100 * (lane ^ 2) + (1 << lane % 4) - 1) >> lane % 4)
;; expect v11 = lane % 16 < 14 ? 2 : 0 - lane
;; expect v12 = 100 * (lane ^ 1) - lane - 1
;; expect v13 = 100 * lane - (lane & 60)
