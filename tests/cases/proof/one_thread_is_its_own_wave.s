; LLVM counts the active lanes so that one of them can make an atomic for all. With one thread in the
; group there is no other lane to count.
;; targets gfx700 gfx1030/64
;; threads 1
;; lowering per-lane
  v_cmp_eq_u32 vcc, 0, v0
  s_bcnt1_i32_b64 s12, vcc
  v_mbcnt_lo_u32_b32 v4, exec_lo, 7
  v_mbcnt_hi_u32_b32 v4, exec_hi, v4
  v_readfirstlane_b32 s13, v4
  v_cmp_ne_u32 vcc, 0, v0
  s_bcnt1_i32_b64 s14, vcc
;; expect s12 = 1
;; expect s13 = 7
;; expect s14 = 0
