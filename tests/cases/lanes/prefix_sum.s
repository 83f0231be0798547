; An inclusive scan over the lanes that are on, as compilers write it.
;; targets gfx1030/64
  v_cmpx_lt_u32 9, v0
  s_or_saveexec_b64 s[12:13], -1
  v_cndmask_b32 v4, 0, v0, s[12:13]
.irp distance, 1, 2, 4, 8
  v_add_nc_u32 v4, v4, v4 row_shr:\distance bound_ctrl:1
.endr
  v_permlanex16_b32 v5, v4, -1, -1
  v_add_nc_u32 v4, v5, v4 quad_perm:[0,1,2,3] row_mask:0xa
  v_readlane_b32 s14, v4, 31
  v_mov_b32 v5, s14
  v_add_nc_u32 v4, v5, v4 quad_perm:[0,1,2,3] row_mask:0xc
;; expect v4 = lane > 9 ? lane * (lane + 1) / 2 - 45 : 0
