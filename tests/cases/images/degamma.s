; SKIP_DEGAMMA reads sRGB as UNORM. FORCE_DEGAMMA wins over it, and over an integer format.
;; targets gfx1030/32
;; data 51
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 130 << 20  ; 8_8_8_8_srgb, one texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x90000fac
  image_sample_lz v4, v[20:21], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_mov_b32 s24, 1 << 31
  image_sample_lz v5, v[20:21], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_mov_b32 s24, 1 << 31 | 1 << 20
  image_sample_lz v6, v[20:21], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_xor_b32 s17, s17, (130 ^ 60) << 20  ; 8_8_8_8_uint
  image_sample_lz v7, v[20:21], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
  .irp r, v4, v5, v6, v7
    v_mul_f32 \r, 255.0, \r
    v_add_f32 \r, 0.25, \r
    v_cvt_u32_f32 \r, \r
  .endr
;; expect v4 = 8
;; expect v5 = 51
;; expect v6 = 8
;; expect v7 = 8
