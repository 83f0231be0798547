; Shaders use their slot to find memory that no other wave is using.
;; targets gfx1030/32
;; groups 16
  s_getreg_b32 s12, hwreg(23, 8, 6)
  s_lshl_b32 s12, s12, 2
  v_mov_b32 v5, s12
  v_cmp_eq_u32 vcc_lo, 0, v0
  s_and_saveexec_b32 s13, vcc_lo
  buffer_load_dword v4, v5, s[4:7], 0 offen glc dlc
  s_waitcnt vmcnt(0)
  v_add v4, 1, v4
  buffer_store_dword v4, v5, s[4:7], 0 offen glc
  s_waitcnt_vscnt null, 0
  s_mov_b32 exec_lo, s13
;; expect data = i < 16 && i % 4 == 0 ? 4 : 0
