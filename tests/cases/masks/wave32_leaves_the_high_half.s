; In wave32, vcc_hi is an ordinary register that no vote looks at.
;; targets gfx1030/32
  s_mov_b32 vcc_hi, 77
  v_cmp_eq_u32 vcc_lo, 99, v0
  v_mov_b32 v4, src_vccz
  s_cbranch_vccnz 1f
  v_mov_b32 v5, 1
1:
;; expect vcc_hi = 77
;; expect v4 = 1
;; expect v5 = 1
