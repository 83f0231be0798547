; Exactly one step below the smallest normal, a quotient is flushed, and not rounded up as a denormal.
;; targets gfx1030/32
;; data [0x00ffffff, 2.0, 0x01000000, 2.0, 0x3f7fffff, 0xfe800000, 0x3f7fffff, 0x7e7fffff][i]
  v_and_b32 v4, 3, v0
  v_lshlrev_b32 v4, 3, v4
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
;; expect v6 = [0, 0x00800000, 0x80000000, 0x00800000][lane % 4]
