; Inside a branch, lanes that are off can be read, and switched on again.
;; targets gfx700
;; threads 128
;; lowering whole-wave
  v_cmp_eq_u32 vcc, 7, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_cbranch_execz 1f
  v_readlane_b32 s16, v0, 50
  v_mov_b32 v4, s16
  s_or_saveexec_b64 s[14:15], -1
  v_mov_b32 v5, 3
  s_mov_b64 exec, s[14:15]
1:
  s_or_b64 exec, exec, s[12:13]
;; expect v4 = thread == 7 ? 50 : 0
;; expect v5 = wave == 0 ? 3 : 0
