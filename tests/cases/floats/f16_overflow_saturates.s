; With MODE.FP16_OVFL, only an infinite source gives an infinite f16.
;; targets gfx1030/32
;; mode 0x1c0
;; data [0x8000, 0x5c00, 0x7c00, 0x71800000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1
  v_mov_b32 v8, 0
  v_mov_b32 v9, 0
  v_mov_b32 v10, 0
  v_mov_b32 v11, 0
  v_rcp_f16 v8, v4
  v_log_f16 v9, v4
  v_exp_f16 v10, v5
  v_exp_f16 v11, v6
  v_fma_mixlo_f16 v12, v7, v7, 0
  v_fma_mixhi_f16 v12, v6, v7, 0 op_sel_hi:[1,0,0]
;; expect v8 = 0xfbff
;; expect v9 = 0xfbff
;; expect v10 = 0x7bff
;; expect v11 = 0x7c00
;; expect v12 = 0x7c007bff
