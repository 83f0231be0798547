; The DPP controls that gfx8 and gfx10 share.
;; targets ps4pro
  v_mov_b32 v5, 99
  v_mul_u32_u24 v7, 100, v0
  .long 0x7e0802fa, 0xff00b100  ; v_mov_b32 v4, v0 quad_perm:[1,0,3,2]
  .long 0x7e0a02fa, 0xff011100  ; v_mov_b32 v5, v0 row_shr:1
  .long 0x4e0c0efa, 0xff014000  ; v_subrev_i32 v6, vcc, v0, v7 row_mirror
;; expect v4 = lane ^ 1
;; expect v5 = lane % 16 == 0 ? 99 : lane - 1
;; expect v6 = 100 * (lane ^ 15) - lane
