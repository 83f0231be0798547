; With ARRAY_PITCH set, a 3D image's view runs from slice BASE_ARRAY to slice DEPTH.
;; targets gfx1030/32
;; data 10 + i
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 20 << 20  ; 32_uint, 1 by 1
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0xa0000204
  s_mov_b32 s20, 2 << 16 | 4  ; Slices 2 to 4
  s_mov_b32 s21, 1
  v_add_nc_u32 v22, -1, v0
  image_load v4, v[20:22], s[16:23] dmask:0x1 dim:SQ_RSRC_IMG_3D
  image_get_resinfo v5, v20, s[16:23] dmask:0x4 dim:SQ_RSRC_IMG_3D
  s_waitcnt vmcnt(0)
  image_store v0, v[20:22], s[16:23] dmask:0x1 dim:SQ_RSRC_IMG_3D unorm
;; expect v4 = (lane >= 1 && lane <= 3) * (11 + lane)
;; expect v5 = 3
;; expect data = [10 + i, i - 1][i >= 2 && i <= 4]
