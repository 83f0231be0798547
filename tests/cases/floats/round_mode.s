; s_round_mode sets both rounding fields, and the conversion to a byte follows the one for f32.
;; targets gfx1030/32
;; data 2.25
  buffer_load_dword v4, off, s[4:7], 0
  s_round_mode 0xd
  s_getreg_b32 s12, hwreg(HW_REG_MODE, 0, 10)
  v_cvt_pk_u8_f32 v5, v4, 0, 0
  s_round_mode 0
  v_cvt_pk_u8_f32 v6, v4, 0, 0
;; expect s12 = 0x1cd
;; expect v5 = 3
;; expect v6 = 2
