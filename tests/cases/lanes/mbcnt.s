; Numbers the lanes that pass a test.
;; targets gfx700 gfx1030/64
  v_and_b32 v4, 3, v0
  v_cmp_eq_u32 s[12:13], 1, v4
  v_mbcnt_lo_u32_b32 v5, s12, 7
  v_mbcnt_hi_u32_b32 v5, s13, v5
;; expect v5 = 7 + (lane + 2) / 4
