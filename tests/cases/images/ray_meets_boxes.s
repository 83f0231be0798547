; The ray runs along z from (lane / 8, 0.5, 0). Children 11 and 22 span x from 0 to 2 and from 1 to
; 3, and 22 is the nearer; 33 is behind the ray, and 44 is past its end. The second node has the same
; boxes in halves, and the third pointer is past the BVH's size.
;; targets gfx1013/64 gfx1030/32
;; data i < 28 ? [11, 22, 33, 44, 0.0, 0.0, 5.0, 2.0, 1.0, 6.0, 1.0, 0.0, 2.0, 3.0, 1.0, 3.0, 0.0, 0.0, 0xc0000000, 8.0, 1.0, 0xbf800000, 0.0, 0.0, 20.0, 8.0, 1.0, 21.0][i] : [11, 22, 33, 44, 0, 0x40004500, 0x46003c00, 0x3c00, 0x42004000, 0x42003c00, 0, 0x4800c000, 0xbc003c00, 0, 0x48004d00, 0x4d403c00][i]
  s_lshr_b64 s[12:13], s[4:5], 8
  s_and_b32 s13, s13, 0xff
  s_bitset1_b32 s13, 31
  s_mov_b32 s14, 2
  s_mov_b32 s15, 0x80000000
  v_mov_b32 v21, 10.0
  v_cvt_f32_u32 v22, v0
  v_mul_f32 v22, 0.125, v22
  v_add_f32 v22, 0.0625, v22
  v_mov_b32 v23, 0.5
  v_mov_b32 v27, 1.0
  v_mov_b32 v28, 0x7f800000
  v_mov_b32 v29, 0x7f800000
  v_mov_b32 v30, 1.0
  v_mov_b32 v20, 5
  image_bvh_intersect_ray v[4:7], v[20:30], s[12:15]
  v_mov_b32 v20, 2 * 8 + 4
  image_bvh_intersect_ray v[8:11], v[20:30], s[12:15]
  v_mov_b32 v20, 4 * 8 + 4
  image_bvh_intersect_ray v[12:15], v[20:30], s[12:15]
  s_bitset0_b32 s13, 31
  v_mov_b32 v20, 5
  image_bvh_intersect_ray v[16:19], v[20:30], s[12:15]
  s_waitcnt vmcnt(0)
;; expect v4 = lane < 8 ? 11 : lane < 24 ? 22 : -1
;; expect v5 = lane >= 8 && lane < 16 ? 11 : -1
;; expect v6 = -1
;; expect v8 = lane < 8 ? 11 : lane < 24 ? 22 : -1
;; expect v9 = lane >= 8 && lane < 16 ? 11 : -1
;; expect v11 = -1
;; expect v12 = -1
;; expect v16 = lane < 16 ? 11 : -1
;; expect v17 = lane >= 8 && lane < 24 ? 22 : -1
