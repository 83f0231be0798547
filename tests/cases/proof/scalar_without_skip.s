; With no branch around it, a scalar write happens even when no lane is on.
;; targets gfx700
;; threads 128
;; lowering per-lane
  v_cmp_eq_u32 vcc, 40, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_mov_b32 s14, 1
  v_mov_b32 v4, 7
  s_or_b64 exec, exec, s[12:13]
;; expect s14 = 1
;; expect v4 = thread == 40 ? 7 : 0
