; A load's sample index wraps round the image's samples.
;; targets gfx700
;; data 10 + i
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 4 << 20 | 4 << 26  ; 32_uint, one texel
  s_mov_b32 s19, 0xe0020204  ; Four samples
  v_mov_b32 v22, v0
  image_load v4, v[20:22], s[16:23] dmask:0x1
  s_waitcnt vmcnt(0)
;; expect v4 = 10 + lane % 4
