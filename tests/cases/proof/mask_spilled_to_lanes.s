; Constant lanes of a VGPR hold spilled scalars.
;; targets gfx700
;; lowering per-lane
  v_cmp_lt_u32 vcc, 40, v0
  s_and_saveexec_b64 s[12:13], vcc
  v_writelane_b32 v9, s12, 0
  v_writelane_b32 v9, s13, 1
  s_mov_b64 s[12:13], 0
  s_cbranch_execz 1f
  v_mov_b32 v4, 1
1:
  v_readlane_b32 s14, v9, 0
  v_readlane_b32 s15, v9, 1
  s_or_b64 exec, exec, s[14:15]
  v_add v4, 2, v4
;; expect v4 = 2 + (lane > 40)
