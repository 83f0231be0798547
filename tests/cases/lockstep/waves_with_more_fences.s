; The second wave passes more fences than the first, and must still get to the end.
;; targets gfx700
;; threads 128
;; lowering whole-wave
;; data 0
  v_lshlrev_b32 v4, 2, v0
  v_readfirstlane_b32 s12, v0
  s_lshr_b32 s12, s12, 4
again:
  v_add v5, 1, v5
  buffer_store_dword v5, v4, s[4:7], 0 offen glc
  s_waitcnt vmcnt(0)
  buffer_wbinvl1
  s_sub_u32 s12, s12, 1
  s_cbranch_scc0 again
;; expect v5 = 1 + 4 * wave
