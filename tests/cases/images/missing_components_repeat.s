; In a format of n components, a select of component c reads component c mod n.
;; targets gfx1030/32
;; data [0xffe0, 41][i]
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 133 << 20  ; 5_6_5_unorm, one texel
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0x90000fac
  image_load v[4:7], v[20:21], s[16:23] dmask:0xf dim:SQ_RSRC_IMG_2D
  s_xor_b32 s17, s17, (133 ^ 62) << 20  ; 32_32_uint
  image_load v[8:11], v[20:21], s[16:23] dmask:0xf dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
;; expect v4 = 0
;; expect v5 = 1.0
;; expect v7 = 0
;; expect v10 = 0xffe0
;; expect v11 = 41
