; The loop has two entries.
;; targets gfx700
;; groups 2
;; lowering per-lane
  v_mov_b32 v4, v0
  s_cmp_eq_u32 s8, 1
  s_cbranch_scc1 add
double:
  v_add v4, v4, v4
add:
  v_add v4, 1, v4
  s_add_u32 s12, s12, 1
  s_cmp_lt_u32 s12, 3
  s_cbranch_scc1 double
;; expect v4 = [8, 4][group] * lane + 7
