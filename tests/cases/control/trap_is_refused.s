;; targets gfx700
;; refused s_trap
  s_cmp_eq_u32 s8, 5
  s_cbranch_scc0 1f
  s_trap 2
1:
;; expect s12 = 0
