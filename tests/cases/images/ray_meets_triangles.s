; A square of side 4 at z = 3 is the node's first two triangles. Even lanes test the first and odd
; lanes the second, with a ray along z from (1, 2, 0) in halves. The first's weights are a quarter
; and a half, over a denominator of -16; its byte of the id swaps them.
;; targets gfx1013/64 gfx1030/32
;; data [0.0, 0.0, 3.0, 4.0, 0.0, 3.0, 0.0, 4.0, 3.0, 4.0, 4.0, 3.0, 0, 0, 0, 0x0906][i]
  s_lshr_b64 s[12:13], s[4:5], 8
  s_and_b32 s13, s13, 0xff
  s_mov_b32 s15, 0x81000000
  v_and_b32 v20, 1, v0
  v_mov_b32 v22, 100.0
  v_mov_b32 v23, 1.0
  v_mov_b32 v24, 2.0
  v_mov_b32 v27, 0x7c003c00
  v_mov_b32 v28, 0x3c007c00
  image_bvh64_intersect_ray v[4:7], v[20:28], s[12:15] a16
  s_bitset0_b32 s15, 24
  image_bvh64_intersect_ray v[8:11], v[20:28], s[12:15] a16
  s_waitcnt vmcnt(0)
  v_mul_lo_u32 v6, v6, v11
  v_mul_lo_u32 v7, v7, v11
;; expect v4 = lane % 2 ? 0x7f800000 : 0xc2400000
;; expect v5 = lane % 2 ? 1.0 : 0xc1800000
;; expect v6 = lane % 2 ? 0 : 0xc1000000
;; expect v7 = lane % 2 ? 0 : 0xc0800000
;; expect v10 = 0x0906 + lane % 2
;; expect v11 = lane % 2 == 0
