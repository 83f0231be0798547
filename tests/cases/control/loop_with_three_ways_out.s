; Each way out becomes a break, and takes the results as they are there.
;; targets gfx700 gfx1030/32
;; groups 3
;; lowering per-lane
  s_mov_b32 s12, 0
  v_mov_b32 v4, v0
again:
  s_cmp_ge_u32 s12, 4
  s_cbranch_scc1 done
  v_add v4, 10, v4
  s_cmp_eq_u32 s8, 1
  s_cbranch_scc1 done
  s_add_u32 s12, s12, 1
  s_cmp_eq_u32 s12, s8
  s_cbranch_scc1 done
  v_add v4, 50, v4
  s_branch again
done:
;; expect s12 = [4, 0, 2][group]
;; expect v4 = thread + [240, 10, 70][group]
