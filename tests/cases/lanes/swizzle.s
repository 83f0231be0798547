; A lane that is off, here 35, reads as zero.
;; targets gfx700 gfx1030/64
  ds_swizzle_b32 v4, v0 offset:swizzle(QUAD_PERM, 2, 2, 1, 0)
  ds_swizzle_b32 v5, v0 offset:swizzle(BROADCAST, 8, 5)
  ds_swizzle_b32 v6, v0 offset:swizzle(REVERSE, 32)
  v_cmp_ne_u32 vcc, 35, v0
  s_mov_b64 exec, vcc
  ds_swizzle_b32 v7, v0 offset:swizzle(SWAP, 16)
;; expect v4 = lane / 4 * 4 + [2, 2, 1, 0][lane]
;; expect v5 = lane / 8 * 8 + 5
;; expect v6 = lane ^ 31
;; expect v7 = lane == 35 || lane == 51 ? 0 : lane ^ 16
