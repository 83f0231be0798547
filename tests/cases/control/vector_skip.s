; Under VSKIP a vector instruction is not issued: it writes no VGPR, no SGPR and no memory.
;; targets gfx700
;; groups 2
  s_mov_b64 vcc, 9
  s_lshl_b32 s12, s8, 3
  s_setvskip s12, 3
  v_mov_b32 v4, 1
  v_cmp_eq_u32 vcc, v0, v0
  s_mov_b32 s13, 2
  v_readfirstlane_b32 s13, v4
  v_writelane_b32 v5, 6, 1
  s_getreg_b32 s14, hwreg(HW_REG_MODE, 28, 1)
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 0
  s_mov_b32 s15, vcc_lo
  v_mov_b32 v6, 8
;; expect v4 = group == 0
;; expect v5 = group == 0 && lane == 1 ? 6 : 0
;; expect v6 = 8
;; expect s13 = group == 0 ? 1 : 2
;; expect s14 = group
;; expect s15 = group == 0 ? -1 : 9
