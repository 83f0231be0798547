;; targets gfx700
;; refused has no meaning on a host
  s_getreg_b32 s12, hwreg(HW_REG_TRAPSTS)
;; observe s12
