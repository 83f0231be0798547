; 32_FLOAT_CLAMP keeps a comparison's reference from 0 to 1.
;; targets gfx1030/32
;; data 1.0
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 22 << 20  ; 32_float, one texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x90000204
  s_mov_b32 s24, 3 << 12  ; Less or equal
  v_mov_b32 v20, 2.0
  image_sample_c_lz v4, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_xor_b32 s17, s17, (22 ^ 140) << 20
  image_sample_c_lz v5, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
;; expect v4 = 0
;; expect v5 = 1.0
