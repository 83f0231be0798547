; No lane wants the load, and its pointer is null.
;; targets gfx700
;; data i + 1
  buffer_load_dword v4, off, s[4:7], 0
  v_cmp_eq_u32 vcc, 0, v4
  s_and_saveexec_b64 s[12:13], vcc
  s_cbranch_execz 1f
  s_load_dword s16, s[14:15], 0
  v_mov_b32 v4, s16
1:
  s_or_b64 exec, exec, s[12:13]
;; expect v4 = 1
