; 2^24 + 1 lies between two floats. The trips round it to nearest, up, down and towards zero.
;; targets gfx700 gfx1030/32
;; data 0x1000001
  buffer_load_dword v4, off, s[4:7], 0
  s_waitcnt vmcnt(0)
1:
  v_cvt_f32_u32 v5, v4
  v_and_b32 v5, 15, v5
  v_lshlrev_b32 v6, 4, v6
  v_or_b32 v6, v5, v6
  s_add_u32 s12, s12, 1
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s12
  s_cmp_lt_u32 s12, 4
  s_cbranch_scc1 1b
;; expect v6 = 0x0100
