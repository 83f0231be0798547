; A scalar write ignores EXEC. Behind a skip it happens if any lane of the wave is on.
;; targets gfx700
;; threads 128
;; lowering whole-wave
  v_cmp_eq_u32 vcc, 40, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_cbranch_execz skipped
  s_mov_b32 s14, 1
skipped:
  s_or_b64 exec, exec, s[12:13]
;; expect s14 = wave == 0
