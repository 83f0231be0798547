;; targets gfx700 gfx1030/64
  v_cmp_eq_u32 vcc, 37, v0
  v_cmp_eq_u32 s[12:13], 2, v0
  s_or_b64 vcc, vcc, s[12:13]
  s_quadmask_b64 s[14:15], vcc
  s_wqm_b64 exec, vcc
  v_mov_b32 v4, 1
;; expect v4 = lane / 4 == 0 || lane / 4 == 9
;; expect s14 = 1 | 1 << 9
;; expect s15 = 0
;; expect exec_hi = 0xf0
