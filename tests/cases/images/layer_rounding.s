; A layer rounds to the nearest, and a half to the even one. TRUNC_COORD rounds it down.
;; targets gfx1030/32
;; data 10 + i
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 20 << 20  ; 32_uint, one texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0xd0000204
  s_mov_b32 s20, 3  ; Four layers
  v_cvt_f32_u32 v22, v0
  v_mul_f32 v22, 0.25, v22
  image_sample_lz v4, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
  s_mov_b32 s24, 1 << 27
  image_sample_lz v5, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
  s_waitcnt vmcnt(0)
;; expect v4 = 10 + [0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 3][min(lane, 11)]
;; expect v5 = 10 + min(lane / 4, 3)
