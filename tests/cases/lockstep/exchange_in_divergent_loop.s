; Each trip swaps the elements of lanes 32 apart. Both leave after the same trip, and others go on.
;; targets gfx700 gfx1030/64
;; lowering per-lane
;; data i
  v_lshlrev_b32 v4, 2, v0
  v_xor_b32 v5, 128, v4
  v_and_b32 v6, 3, v0
  s_mov_b64 s[12:13], 0
again:
  buffer_load_dword v7, v5, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  v_add v7, 50, v7
  buffer_store_dword v7, v4, s[4:7], 0 offen
  v_add v8, 1, v8
  v_cmp_gt_u32 vcc, v8, v6
  s_or_b64 s[12:13], vcc, s[12:13]
  s_andn2_b64 exec, exec, s[12:13]
  s_cbranch_execnz again
  s_or_b64 exec, exec, s[12:13]
;; expect v7 = 50 * (lane % 4 + 1) + (lane & 1 ? lane : lane ^ 32)
;; expect v8 = lane % 4 + 1
