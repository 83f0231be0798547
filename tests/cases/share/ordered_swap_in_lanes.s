; Two counters, one for each of the first two lanes, which swap.
;; targets gfx1030/32
;; groups 6
  s_mov_b32 m0, 0
  s_mul_i32 s12, s8, 10
  v_add3_u32 v4, s12, v0, 1
  ds_ordered_count v5, v4 offset:0x5300 gds
  s_waitcnt lgkmcnt(0)
  v_cmp_gt_u32 vcc_lo, 2, v0
  v_cndmask_b32 v5, 0, v5, vcc_lo
;; expect v5 = group > 0 && lane < 2 ? 10 * group - 9 + lane : 0
