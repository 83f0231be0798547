; A waterfall that counts its trips shows each lane how many went before it.
;; targets gfx700 gfx1030/64
;; threads 128
;; lowering whole-wave
;; data i * 3
  v_and_b32 v4, 12, v0
  s_mov_b64 s[12:13], exec
again:
  v_readfirstlane_b32 s14, v4
  v_cmp_eq_u32 vcc, s14, v4
  s_and_saveexec_b64 s[16:17], vcc
  s_buffer_load_dword s15, s[4:7], s14
  s_waitcnt lgkmcnt(0)
  s_add_u32 s18, s18, 1
  s_add_u32 s15, s15, s18
  v_mov_b32 v5, s15
  s_xor_b64 exec, exec, s[16:17]
  s_cbranch_execnz again
  s_mov_b64 exec, s[12:13]
;; expect v5 = (thread & 12) + 1
