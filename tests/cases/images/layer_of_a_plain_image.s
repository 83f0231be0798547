; An image without layers has only layer 0, and a 1D image ignores y.
;; targets gfx1030/32
;; data 7
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 20 << 20  ; 32_uint, one texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x90000204  ; 2D
  v_mov_b32 v22, v0
  image_load v4, v[20:22], s[16:23] dmask:0x1 dim:SQ_RSRC_IMG_3D
  s_mov_b32 s19, 0x80000204  ; 1D
  v_mov_b32 v21, 3
  image_load v5, v[20:22], s[16:23] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
  s_waitcnt vmcnt(0)
;; expect v4 = 7 * (lane == 0)
;; expect v5 = 7 * (lane == 0)
