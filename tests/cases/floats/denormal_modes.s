; Half the smallest normal, and twice that, with denormals flushed and then kept. A mad always flushes.
;; targets gfx700
;; policy strict
;; data [0x00800000, 0x00400000][i]
  buffer_load_dwordx2 v[4:5], off, s[4:7], 0
  v_mul_f32 v6, 0.5, v4
  v_add_f32 v7, v5, v5
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
  v_mul_f32 v8, 0.5, v4
  v_add_f32 v9, v5, v5
  v_mad_f32 v10, v5, 2.0, 0
;; expect v6 = 0
;; expect v7 = 0
;; expect v8 = 0x00400000
;; expect v9 = 0x00800000
;; expect v10 = 0
