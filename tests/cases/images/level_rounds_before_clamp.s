; Under MIP_POINT_PRECLAMP, a greatest LOD of 0.75 never reaches level 1.
;; targets gfx1030/32
;; data 10 + i
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 20 << 20 | 1 << 30  ; 32_uint, 2 by 1
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x90010204  ; Two levels
  s_mov_b32 s25, 192 << 12
  s_mov_b32 s26, 1 << 26
  v_mov_b32 v22, 2.0
  image_sample_l v4, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_or_b32 s26, s26, 1 << 28
  image_sample_l v5, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
;; expect v4 = 12
;; expect v5 = 10
