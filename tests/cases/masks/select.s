; A uniform choice between masks needs no other lane.
;; targets gfx700
;; groups 2
;; lowering per-lane
  v_cmp_gt_u32 s[12:13], 10, v0
  v_cmp_lt_u32 s[14:15], 50, v0
  s_cmp_eq_u32 s8, 0
  s_cselect_b64 vcc, s[12:13], s[14:15]
  v_cndmask_b32 v4, 0, 1, vcc
  s_cmov_b64 s[14:15], exec
  s_not_b64 exec, s[14:15]
  v_mov_b32 v5, 1
;; expect v4 = group == 0 ? lane < 10 : lane > 50
;; expect v5 = group == 1 && lane <= 50
