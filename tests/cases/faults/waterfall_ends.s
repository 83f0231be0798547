;; targets gfx1013/64
  v_lshrrev_b32 v4, 4, v0
  s_mov_b64 s[16:17], exec
again:
  v_readfirstlane_b32 s12, v4
  v_cmp_eq_u32 vcc, s12, v4
  s_and_saveexec_b64 s[14:15], vcc
  s_add_u32 s18, s18, 1
  v_mov_b32 v5, s18
  s_xor_b64 exec, exec, s[14:15]
  s_cbranch_execnz again
  s_mov_b64 exec, s[16:17]
;; expect s18 = 4
;; expect v5 = lane / 16 + 1
;; expect exec_hi = -1
