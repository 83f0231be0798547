; The side with fewer lanes runs first, and one with none does not run. The stack starts at depth 4,
; which is s16, to spare the harness's registers. s40 notes the order.
;; targets gfx700
;; groups 4
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 29, 3), 4
  s_mul_i32 s41, s8, 22
  s_mov_b32 s40, 0
  v_cmp_gt_u32 vcc, s41, v0
  s_getreg_b32 s42, hwreg(HW_REG_MODE, 29, 3)
  s_cbranch_i_fork vcc, passing
  v_mov_b32 v4, 2
  s_mul_i32 s40, s40, 10
  s_add_u32 s40, s40, 2
  s_branch end
passing:
  v_mov_b32 v4, 1
  s_mul_i32 s40, s40, 10
  s_add_u32 s40, s40, 1
end:
  s_cbranch_join s42
  s_mov_b64 exec, -1
;; expect v4 = lane < 22 * group ? 1 : 2
;; expect s40 = [2, 12, 21, 1][group]
