; Domain: sways the point (v0, v1) of patch v2, the more so near the top. s0 is the time.
  s_mov_b32 m0, -1
  v_lshlrev_b32 v2, 4, v2
  ds_read_b128 v[4:7], v2 offset:128  ; x, height, width, phase
  s_waitcnt lgkmcnt(0)
  v_mul_f32 v5, v1, v5
  v_add_f32 v7, v5, v7
  v_subrev_f32 v7, s0, v7
  v_sin_f32 v7, v7
  v_mul_f32 v7, v1, v7
  v_mac_f32 v4, 0.03125, v7
  v_mac_f32 v4, v0, v6
  v_sub_f32 v5, 1.0, v5

  v_mov_b32 v2, 0
  v_mov_b32 v3, 1.0
  exp pos0 v4, v5, v2, v3 done
  exp param0 v0, v1, v2, v2
  s_endpgm
