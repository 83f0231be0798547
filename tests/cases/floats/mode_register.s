;; targets gfx1030/32
;; mode 0x3c0
  s_getreg_b32 s12, hwreg(HW_REG_MODE, 0, 10)
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
  s_getreg_b32 s13, hwreg(HW_REG_MODE, 4, 4)
  s_denorm_mode 1
  s_getreg_b32 s14, hwreg(HW_REG_MODE, 0, 10)
;; expect s12 = 0x3c0
;; expect s13 = 15
;; expect s14 = 0x310
