; Z_FILTER picks or blends slices whatever the XY filter is. Its value 0 follows that filter.
;; targets gfx1030/32
;; data [0.0, 4.0, 8.0, 12.0][i]
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 22 << 20  ; 32_float, 1 by 1
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0xa0000204
  s_mov_b32 s20, 3  ; Four slices
  v_mov_b32 v22, 0.4375  ; A quarter past the centre of slice 1
  s_mov_b32 s26, 0x0500000  ; Bilinear
  image_sample_lz v4, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_3D
  s_mov_b32 s26, 0x1500000  ; Bilinear, and point in z
  image_sample_lz v5, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_3D
  s_mov_b32 s26, 0x2000000  ; Point, and linear in z
  image_sample_lz v6, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_3D
  s_waitcnt vmcnt(0)
;; expect v4 = 5.0
;; expect v5 = 4.0
;; expect v6 = 5.0
