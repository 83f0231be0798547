; A skipped compare leaves the old mask; one that runs zeroes the lanes that are off.
;; targets gfx1030/32
;; threads 64
;; lowering whole-wave
  s_mov_b32 s13, -1
  v_cmp_eq_u32 vcc_lo, 3, v0
  s_and_saveexec_b32 s12, vcc_lo
  s_cbranch_execz 1f
  v_cmp_eq_u32 s13, v0, v0
1:
  s_mov_b32 exec_lo, s12
  v_cndmask_b32 v4, 0, 1, s13
;; expect v4 = thread == 3 || wave == 1
