; A constant written under a mask does not make a register uniform.
;; targets gfx700
;; lowering whole-wave
  v_cmp_gt_u32 vcc, 5, v0
  s_and_saveexec_b64 s[12:13], vcc
  v_mov_b32 v4, 7
  s_or_b64 exec, exec, s[12:13]
  v_readfirstlane_b32 s14, v4
;; expect s14 = 7
