; LLVM's divergent loop. The counter leaves through a VGPR, so each lane sees its own trips.
;; targets gfx1030/32
;; threads 128
;; lowering per-lane
  v_lshrrev_b32 v4, 4, v0
  s_mov_b32 s13, 0
again:
  s_add_u32 s12, s12, 1
  v_mov_b32 v5, s12
  v_cmp_gt_u32 vcc_lo, s12, v4
  s_or_b32 s13, vcc_lo, s13
  s_andn2_b32 exec_lo, exec_lo, s13
  s_cbranch_execnz again
  s_or_b32 exec_lo, exec_lo, s13
  v_mov_b32 v6, 9
;; expect v5 = thread / 16 + 1
;; expect v6 = 9
