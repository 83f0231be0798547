; The last wave starts with only the lanes that have a thread.
;; targets gfx700 gfx1030/64
;; threads 77
  s_mov_b64 s[12:13], exec
  s_bcnt1_i32_b64 s14, exec
  v_mbcnt_lo_u32_b32 v4, -1, 0
  v_mbcnt_hi_u32_b32 v4, -1, v4
  s_not_b64 s[16:17], exec
  s_cselect_b32 s15, 1, 0
;; expect s12 = [-1, 0x1fff][wave]
;; expect s13 = [-1, 0][wave]
;; expect s14 = [64, 13][wave]
;; expect s15 = wave
;; expect v4 = lane
