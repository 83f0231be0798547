;; targets gfx700 gfx1030/64
;; groups 3
  v_mov_b32 v4, 40
  v_mov_b32 v5, v0
  v_mov_b32 v6, 60
  s_mov_b32 m0, s8
  v_movrels_b32 v7, v4
  v_cmp_gt_u32 vcc, 10, v0
  s_mov_b64 exec, vcc
  v_movreld_b32 v8, 5
  v_movrelsd_b32 v12, v4
;; expect v7 = [40, lane, 60][group]
;; expect v8 = group == 0 && lane < 10 ? 5 : 0
;; expect v10 = group == 2 && lane < 10 ? 5 : 0
;; expect v13 = group == 1 && lane < 10 ? lane : 0
