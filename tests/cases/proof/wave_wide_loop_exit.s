; A scalar counter that outlives a divergent loop holds the wave's longest trip count.
;; targets gfx1030/64
;; threads 128
;; lowering whole-wave
  v_lshrrev_b32 v4, 4, v0
again:
  s_add_u32 s12, s12, 1
  v_cmp_gt_u32 vcc, s12, v4
  s_andn2_b64 exec, exec, vcc
  s_cbranch_execnz again
;; expect s12 = 4 * (wave + 1)
