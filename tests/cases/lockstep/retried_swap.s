; A swap that is retried with what it found waits for no other wave.
;; targets gfx1030/32
;; threads 64
;; lowering per-lane
  v_mov_b32 v5, 0
  s_mov_b32 s12, exec_lo
again:
  v_add v6, 1, v5
  v_mov_b32 v7, v5
  buffer_atomic_cmpswap v[6:7], off, s[4:7], 0 glc
  s_waitcnt vmcnt(0)
  v_cmp_eq_u32 vcc_lo, v5, v6
  v_mov_b32 v5, v6
  s_andn2_b32 exec_lo, exec_lo, vcc_lo
  s_cbranch_execnz again
  s_mov_b32 exec_lo, s12
;; expect data = i == 0 ? 64 : 0
