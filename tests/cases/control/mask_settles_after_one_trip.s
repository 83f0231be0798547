; From the second trip on, VCC is a mask from before the loop. As a Bool phi, that crashes NVIDIA's
; compiler.
;; targets gfx700
;; threads 24
;; groups 2
  v_cmp_gt_u32 s[12:13], 9, v0
  v_cmp_lt_u32 vcc, 3, v0
  v_add v5, 40, v0
  s_mov_b32 s14, 0
again:
  v_cndmask_b32 v4, v0, v5, vcc
  s_mov_b64 vcc, s[12:13]
  s_sub_u32 s14, s14, 1
  s_cbranch_scc1 again
;; expect v4 = lane + 40 * (lane < 9)
