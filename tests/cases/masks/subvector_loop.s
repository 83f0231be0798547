; The body runs once for each half of the wave that has a lane on.
;; targets gfx1013/64
;; threads 128
  v_cmpx_gt_u32 70, v0
  s_subvector_loop_begin s12, 2f
1:
  s_add_u32 s13, s13, 1
  v_mov_b32 v4, s13
  s_subvector_loop_end s12, 1b
2:
;; expect v4 = thread < 70 ? lane / 32 + 1 : 0
;; expect exec_lo = [-1, 0x3f][wave]
;; expect exec_hi = [-1, 0][wave]
