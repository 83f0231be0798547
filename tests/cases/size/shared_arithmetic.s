; Long arithmetic in routines, with results of 64 bits and constants that differ between the calls.
;; targets gfx700 gfx1030/32
;; size compact
  v_cvt_f64_u32 v[4:5], v0
  v_ldexp_f64 v[4:5], v[4:5], 60
  v_trig_preop_f64 v[6:7], v[4:5], v0
  v_trig_preop_f64 v[8:9], v[6:7], v0
  v_trig_preop_f64 v[10:11], v[4:5], 1
  v_trig_preop_f64 v[12:13], v[8:9], 2
  v_cvt_f32_u32 v14, v0
  v_fma_f32 v15, v14, 2.0, v14
  v_fma_f32 v16, v15, 4.0, v14
  v_fma_f32 v17, v16, 0.5, v15
  v_cvt_u32_f32 v16, v16
;; observe v6 v7 v8 v9 v10 v11 v12 v13 v17
;; expect v16 = 13 * lane
