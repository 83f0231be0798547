; Each wave of a group has a slot of its own, and STATUS shows SCC and whether VCC is empty.
;; targets gfx700
;; threads 384
;; lds 1024
  s_getreg_b32 s12, hwreg(HW_REG_HW_ID, 0, 6)
  s_mov_b64 vcc, 0
  s_cmp_eq_u32 s8, 0
  s_cbranch_scc0 1f
  s_nop 0
1:
  s_getreg_b32 s13, hwreg(HW_REG_STATUS, 0, 11)
  s_getreg_b32 s14, hwreg(HW_REG_LDS_ALLOC, 12, 9)
  s_getreg_b32 s15, hwreg(HW_REG_IB_STS)
  s_setreg_imm32_b32 hwreg(HW_REG_TRAPSTS), 0
;; expect s12 = wave / 4 + wave % 4 * 16
;; expect s13 = 0x401
;; expect s14 = 4
;; expect s15 = 0
