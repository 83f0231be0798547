; s_setreg_b32 saves and restores MODE, and the operations between follow it.
;; targets gfx700 gfx1030/32
;; data 0x3f801fff
  buffer_load_dword v4, off, s[4:7], 0
  s_getreg_b32 s12, hwreg(HW_REG_MODE, 0, 10)
  s_mov_b32 s13, 0xff
  s_setreg_b32 hwreg(HW_REG_MODE, 2, 2), s13
  s_getreg_b32 s14, hwreg(HW_REG_MODE, 0, 10)
  v_cvt_f16_f32 v5, v4
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 10), s12
  v_cvt_f16_f32 v6, v4
;; expect s14 = 0x1cc
;; expect v5 = 0x3c00
;; expect v6 = 0x3c01
