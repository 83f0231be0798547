; Lanes meet inside a divergent branch, and each side of it keeps its own results.
;; targets gfx700 gfx1030/64
;; threads 128
;; lowering per-lane
  v_lshlrev_b32 v4, 2, v0
  v_mov_b32 v7, 5
  v_and_b32 v5, 1, v0
  v_cmp_eq_u32 vcc, 1, v5
  s_and_saveexec_b64 s[12:13], vcc
  s_cbranch_execz skipped
  buffer_store_dword v0, v4, s[4:7], 0 offen
  v_xor_b32 v6, 248, v4
  buffer_load_dword v7, v6, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
skipped:
  s_or_b64 exec, exec, s[12:13]
;; expect v7 = thread & 1 ? thread ^ 62 : 5
;; expect data = i < 128 && i & 1 ? i : 0
