;; targets gfx1030/64
;; threads 128
;; lowering whole-wave
  v_cmp_eq_u32 vcc, 100, v0
  s_and_b64 s[12:13], vcc, exec
  s_cselect_b32 s14, 1, 0
;; expect s14 = wave == 1
