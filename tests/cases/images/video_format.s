; MM_8_8_UINT holds what 8_8_UINT does.
;; targets gfx1030/32
;; data 0x0709
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 268 << 20  ; One texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x9000022c
  image_load v[4:5], v[20:21], s[16:23] dmask:0x3 dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
;; expect v4 = 9
;; expect v5 = 7
