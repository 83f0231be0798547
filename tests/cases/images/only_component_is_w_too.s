; A format of one component gives it to a select of W.
;; targets gfx700
;; data 7
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 4 << 20 | 4 << 26  ; 32_uint, one texel
  s_mov_b32 s19, 0x90000e00  ; 0, 0, 0, W
  image_load v[4:7], v[20:21], s[16:23] dmask:0xf
  image_sample_lz v[8:11], v[20:21], s[16:23], s[24:27] dmask:0xf
  s_waitcnt vmcnt(0)
;; expect v4 = 0
;; expect v7 = 7
;; expect v11 = 7
