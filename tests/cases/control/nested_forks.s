; The inner fork takes its target from registers.
;; targets gfx700
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 29, 3), 4
  s_getpc_b64 s[44:45]
here:
  s_add_u32 s44, s44, odd - here
  s_addc_u32 s45, s45, 0
  v_cmp_gt_u32 vcc, 40, v0
  s_cbranch_i_fork vcc, low
  v_mov_b32 v4, 3
  s_branch end
low:
  s_getreg_b32 s43, hwreg(HW_REG_MODE, 29, 3)
  s_mov_b64 s[46:47], exec
  v_and_b32 v5, 1, v0
  v_cmp_eq_u32 vcc, 1, v5
  s_cbranch_g_fork vcc, s[44:45]
  v_mov_b32 v4, 2
  s_branch inner_end
odd:
  v_mov_b32 v4, 1
inner_end:
  s_cbranch_join s43
  s_mov_b64 exec, s[46:47]
  v_add v4, 16, v4
end:
  s_mov_b32 s43, 4
  s_cbranch_join s43
  s_mov_b64 exec, -1
;; expect v4 = lane >= 40 ? 3 : lane % 2 ? 17 : 18
