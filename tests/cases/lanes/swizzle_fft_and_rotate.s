; Lanes are numbered from 1, as in the manual's examples. With a mask, its examples and its
; pseudocode disagree; v7 follows the pseudocode.
;; targets gfx1030/64
  v_add v9, 1, v0
  ds_swizzle_b32 v4, v9 offset:0xe010
  ds_swizzle_b32 v5, v9 offset:0xc020
  ds_swizzle_b32 v6, v9 offset:0xc420
  ds_swizzle_b32 v7, v9 offset:0xc021
  ds_swizzle_b32 v8, v9 offset:0xe01f
;; expect v4 = lane / 16 * 16 + [1, 9, 5, 13, 3, 11, 7, 15, 2, 10, 6, 14, 4, 12, 8, 16][lane]
;; expect v5 = lane / 32 * 32 + (lane + 1) % 32 + 1
;; expect v6 = lane / 32 * 32 + (lane + 31) % 32 + 1
;; expect v7 = lane / 32 * 32 + (lane % 2 == 0 ? lane % 32 + 1 : (lane + 2) % 32 + 1)
;; expect v8 = lane + 1
