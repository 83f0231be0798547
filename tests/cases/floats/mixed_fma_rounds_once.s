; An f16 result is rounded from the exact sum. Each of these is a tie, if rounded to an f32 first.
;; targets gfx1030/32
;; data [0x3f801000, 0x3f803000, 0x30800000, 0x0d800000, 0x3c033c01, 0x3e00][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  buffer_load_dwordx2 v[8:9], off, s[4:7], 0 offset:16
  v_fma_mixlo_f16 v10, v4, 1.0, v6
  v_fma_mixhi_f16 v10, v5, 1.0, -v6
  v_fma_mixlo_f16 v11, v7, v7, v4
  v_fma_mixhi_f16 v11, -v7, v7, v5
  v_fma_mixlo_f16 v12, v8, v9, -v6 op_sel_hi:[1,1,0]
  v_fma_mixhi_f16 v12, v8, v9, v6 op_sel:[1,0,0] op_sel_hi:[1,1,0]
;; expect v10 = 0x3c013c01
;; expect v11 = 0x3c013c01
;; expect v12 = 0x3e053e01
