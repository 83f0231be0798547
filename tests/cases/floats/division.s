; The sequence that compilers emit, switching denormals on midway.
;; targets gfx1030/32
;; data [1.0, 3.0, 10.0, 4.0, 1.0, 0, 0x7f000000, 0x7e800000, 0x7f000000, 0.25, 0x01000000, 0x00800000][i]
  v_lshlrev_b32 v4, 3, v0
  buffer_load_dwordx2 v[4:5], v4, s[4:7], 0 offen
  v_div_scale_f32 v6, s12, v5, v5, v4
  v_rcp_f32 v7, v6
  v_div_scale_f32 v8, vcc_lo, v4, v5, v4
  s_denorm_mode 15
  v_fma_f32 v9, -v6, v7, 1.0
  v_fma_f32 v7, v9, v7, v7
  v_mul_f32 v9, v8, v7
  v_fma_f32 v10, -v6, v9, v8
  v_fma_f32 v9, v10, v7, v9
  v_fma_f32 v6, -v6, v9, v8
  s_denorm_mode 12
  v_div_fmas_f32 v6, v6, v7, v9
  v_div_fixup_f32 v6, v6, v5, v4
;; expect v6 = [0x3eaaaaab, 2.5, 0x7f800000, 2.0, 0x7f800000, 2.0][lane % 6]
