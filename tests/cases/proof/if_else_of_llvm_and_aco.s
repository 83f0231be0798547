;; targets gfx700
;; threads 100
;; lowering per-lane
  v_cmp_gt_u32 vcc, 70, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_xor_b64 s[12:13], exec, s[12:13]
  s_cbranch_execz 1f
    v_and_b32 v5, 1, v0
    v_cmp_eq_u32 vcc, 0, v5
    s_and_saveexec_b64 s[14:15], vcc
    s_cbranch_execz 2f
      v_mov_b32 v4, 1
2:  s_andn2_b64 exec, s[14:15], exec
    s_cbranch_execz 2f
      v_mov_b32 v4, 2
2:  s_mov_b64 exec, s[14:15]
1:
  s_or_saveexec_b64 s[12:13], s[12:13]
  s_xor_b64 exec, exec, s[12:13]
  s_cbranch_execz 1f
    v_mov_b32 v4, 3
1:
  s_or_b64 exec, exec, s[12:13]
  v_add v4, 10, v4
;; expect v4 = 10 + (thread >= 70 ? 3 : 1 + thread % 2)
