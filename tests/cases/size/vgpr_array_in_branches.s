; An indexed write in one arm, or in a later trip, shows in the register that it hit.
;; targets gfx700 gfx1030/64
;; groups 2
  v_mov_b32 v10, 1
  v_mov_b32 v11, 2
  s_mov_b32 m0, s8
  s_mov_b32 s12, 3
again:
  v_add v4, v4, v11
  v_cmp_gt_u32 vcc, 10, v0
  s_and_saveexec_b64 s[14:15], vcc
  s_cbranch_execz skipped
  .rept 5
  v_movrels_b32 v5, v10
  v_add v5, 2, v5
  v_movreld_b32 v10, v5
  .endr
skipped:
  s_mov_b64 exec, s[14:15]
  s_sub_u32 s12, s12, 1
  s_cmp_gt_i32 s12, 0
  s_cbranch_scc1 again
  v_writelane_b32 v10, 9, 40
  v_movreld_b32 v20, 0
  v_readlane_b32 s13, v11, 3
;; expect v4 = group == 1 && lane < 10 ? 2 + 12 + 22 : 6
;; expect v10 = lane == 40 ? 9 : group == 0 && lane < 10 ? 31 : 1
;; expect s13 = [2, 32][group]
