; A loaded flag picks between two tables, and the one not taken is behind a null pointer.
;; targets gfx1030/32
;; data [1, 0, 0, 0, data_address + 64, 0, 32, 0x31016fac, 0, 0, 0, 0, 0, 0, 0, 0, 11, 12, 13, 14, 15, 16, 17, 18, 19][i]
  s_load_dwordx4 s[16:19], s[4:5], 0
  s_waitcnt lgkmcnt(0)
  s_cmp_eq_u32 s16, 1
  s_cbranch_scc1 near
  s_load_dwordx4 s[12:15], s[18:19], 0
  s_branch chosen
near:
  s_load_dwordx4 s[12:15], s[4:5], 16
chosen:
  v_lshlrev_b32 v4, 2, v0
  s_waitcnt lgkmcnt(0)
  buffer_load_dword v8, v4, s[12:15], 0 offen
;; expect v8 = lane < 8 ? 11 + lane : 0
