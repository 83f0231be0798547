;; targets gfx1030/32
;; groups 3
;; lowering per-lane
outer:
  s_mov_b32 s13, 0
inner:
  v_add v4, 1, v4
  s_add_u32 s14, s12, s13
  s_add_u32 s15, s8, 2
  s_cmp_eq_u32 s14, s15
  s_cbranch_scc1 done
  s_add_u32 s13, s13, 1
  s_cmp_lt_u32 s13, 3
  s_cbranch_scc1 inner
  s_add_u32 s12, s12, 1
  s_cmp_lt_u32 s12, 2
  s_cbranch_scc1 outer
  v_add v4, 100, v4
done:
;; expect v4 = [3, 6, 106][group]
