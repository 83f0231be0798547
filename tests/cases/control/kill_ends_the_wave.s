;; targets gfx700 gfx1030/64
;; threads 128
  v_mov_b32 v4, 5
  v_readfirstlane_b32 s12, v0
  s_cmp_eq_u32 s12, 0
  s_cbranch_scc1 1f
  s_setkill 1
1:
;; expect v4 = wave == 0 ? 5 : unwritten
