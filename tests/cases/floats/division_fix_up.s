; MODE flushes v_div_fixup's operands, but not the quotient. One that is not finite is an overflow.
;; targets gfx1030/32
;; mode 0x100
;; data [0x80000345, 0x345, 0x7fc07e00][i]
  buffer_load_dwordx3 v[4:6], off, s[4:7], 0
  v_div_fixup_f32 v7, v4, 4.0, 1.0
  v_div_fixup_f32 v8, v5, -4.0, 1.0
  v_div_fixup_f32 v9, 2.0, v5, 1.0
  v_div_fixup_f32 v10, 2.0, 1.0, v4
  v_div_fixup_f32 v11, v6, -4.0, 1.0
  v_div_fixup_f16 v12, v5, -4.0, 1.0
  v_div_fixup_f16 v13, v6, 4.0, 1.0
  v_mov_b32 v6, 0
  v_div_fixup_f64 v[16:17], v[5:6], -4.0, 1.0
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1  ; FP16_OVFL
  v_div_fixup_f16 v18, 0x7c00, 4.0, 1.0
  v_div_fixup_f16 v19, 2.0, 0, 1.0
;; expect v7 = 0x345
;; expect v8 = 0x80000345
;; expect v9 = 0x7f800000
;; expect v10 = 0x80000000
;; expect v11 = 0xff800000
;; expect v12 = 0x8345
;; expect v13 = 0x7c00
;; expect v16 = 0x345
;; expect v17 = 0x80000000
;; expect v18 = 0x7bff
;; expect v19 = 0x7c00
