; A store rounds a float towards zero, so one that is too large stays finite.
;; targets gfx1030/32
;; threads 1
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 71 << 20  ; 16_16_16_16_float, one texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x90000fac
  v_mov_b32 v4, 0x3f801fff
  v_mov_b32 v5, 0xbf801fff
  v_mov_b32 v6, 70000.0
  v_mov_b32 v7, 0x7f800000
  image_store v[4:7], v[20:21], s[16:23] dmask:0xf dim:SQ_RSRC_IMG_2D unorm
;; expect data = [0xbc003c00, 0x7c007bff, 0][min(i, 2)]
