; The same branch is not taken by a wave whose lanes are all off, however true its condition.
;; targets gfx1030/64
;; threads 128
;; lowering whole-wave
  v_cmpx_eq_u32 3, v0
  s_and_b64 vcc, exec, -1
  s_cbranch_vccnz 1f
  s_mov_b32 s14, 5
1:
;; expect s14 = wave == 0 ? 0 : 5
