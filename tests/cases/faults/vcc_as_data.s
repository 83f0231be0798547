; The same bits are a number and a mask.
;; targets gfx1013/64
  s_mov_b32 s12, 0x40490fdb
  s_mov_b32 s13, 6
  s_mov_b64 vcc, s[12:13]
  v_mov_b32 v4, vcc_lo
  v_cndmask_b32_e64 v5, 0, 1, vcc
;; expect v4 = 0x40490fdb
;; expect v5 = 0x640490fdb >> lane & 1
