; One lane adds for all, and each takes a slot of its own.
;; targets gfx700 gfx1030/64
;; threads 64
;; lowering per-lane
  v_and_b32 v4, 3, v0
  v_cmp_ne_u32 vcc, 0, v4
  s_and_saveexec_b64 s[12:13], vcc
  s_mov_b64 s[14:15], exec
  v_mbcnt_lo_u32_b32 v5, exec_lo, 0
  v_mbcnt_hi_u32_b32 v5, exec_hi, v5
  v_cmp_eq_u32 vcc, 0, v5
  s_and_b64 exec, exec, vcc
  s_bcnt1_i32_b64 s16, s[14:15]
  v_mov_b32 v6, s16
  buffer_atomic_add v6, off, s[4:7], 0 glc
  s_waitcnt vmcnt(0)
  s_mov_b64 exec, s[14:15]
  v_readfirstlane_b32 s16, v6
  v_add v6, s16, v5
  v_lshlrev_b32 v6, 2, v6
  v_mov_b32 v7, 7
  buffer_store_dword v7, v6, s[4:7], 0 offen offset:4
  s_mov_b64 exec, s[12:13]
;; expect data = i == 0 ? 48 : i <= 48 ? 7 : 0
