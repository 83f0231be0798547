;; targets gfx1030/32
;; groups 2
;; lowering per-lane
  v_mul_u32_u24_e64 v4, s8, 3
  v_readfirstlane_b32 s12, v4
;; expect s12 = 3 * group
