;; targets gfx1030/64 gfx1013/32
.irp r, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
  v_mov_b32 v\r, -1
.endr
  v_mov_b32 v4, v0 quad_perm:[3,0,0,2]
  v_mov_b32 v5, v0 row_shl:3
  v_mov_b32 v6, v0 row_shr:5 bound_ctrl:1
  v_mov_b32 v7, v0 row_ror:1
  v_mov_b32 v8, v0 row_mirror
  v_mov_b32 v9, v0 row_half_mirror
  v_mov_b32 v10, v0 row_share:9
  v_mov_b32 v11, v0 row_xmask:6
  v_mov_b32 v12, v0 row_ror:2 row_mask:0x5 bank_mask:0x9
  v_mov_b32 v13, v0 dpp8:[7,7,0,1,2,6,5,3]
  v_sub_nc_u32 v14, v0, v0 row_ror:15
;; expect v4 = lane / 4 * 4 + [3, 0, 0, 2][lane]
;; expect v5 = lane % 16 < 13 ? lane + 3 : -1
;; expect v6 = lane % 16 >= 5 ? lane - 5 : 0
;; expect v7 = lane % 16 == 0 ? lane + 15 : lane - 1
;; expect v8 = lane / 16 * 16 + 15 - lane % 16
;; expect v9 = lane / 8 * 8 + 7 - lane % 8
;; expect v10 = lane / 16 * 16 + 9
;; expect v11 = lane ^ 6
;; expect v12 = [1, 0][lane / 16] && [1, 0, 0, 1][lane / 4] ? lane / 16 * 16 + (lane + 14) % 16 : -1
;; expect v13 = lane / 8 * 8 + [7, 7, 0, 1, 2, 6, 5, 3][lane]
;; expect v14 = lane % 16 == 15 ? -15 : 1
