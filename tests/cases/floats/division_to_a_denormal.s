; Rounded to an f32 first, this quotient would be a tie between two denormals.
;; targets gfx1030/32
;; mode 0x3f0
;; data [0x807fffff, 1.5][i % 2]
  v_and_b32 v4, 3, v0
  v_lshlrev_b32 v4, 3, v4
  buffer_load_dwordx2 v[4:5], v4, s[4:7], 0 offen
  v_div_scale_f32 v6, s12, v5, v5, v4
  v_rcp_f32 v7, v6
  v_div_scale_f32 v8, vcc_lo, v4, v5, v4
  v_fma_f32 v9, -v6, v7, 1.0
  v_fma_f32 v7, v9, v7, v7
  v_mul_f32 v9, v8, v7
  v_fma_f32 v10, -v6, v9, v8
  v_fma_f32 v9, v10, v7, v9
  v_fma_f32 v6, -v6, v9, v8
  v_div_fmas_f32 v6, v6, v7, v9
  v_div_fixup_f32 v6, v6, v5, v4
;; expect v6 = 0x80555555
