; No debugger is attached, so its branches fall through. The other ways to end a wave do end it.
;; targets gfx1030/32
;; threads 96
  s_cbranch_cdbgsys debugged
  s_cbranch_cdbguser debugged
  s_cbranch_cdbgsys_or_user debugged
  s_cbranch_cdbgsys_and_user debugged
  v_mov_b32 v4, 5
debugged:
  v_readfirstlane_b32 s12, v0
  s_cmp_eq_u32 s12, 32
  s_cbranch_scc0 not_second
  s_endpgm_saved
not_second:
  s_cmp_eq_u32 s12, 64
  s_cbranch_scc0 first
  s_endpgm_ordered_ps_done
first:
;; expect v4 = wave == 0 ? 5 : unwritten
