;; targets gfx700
;; data i + 7
;; lowering per-lane
  s_load_dword s12, s[4:5], 2
  s_dcache_inv_vol
  buffer_wbinvl1
  buffer_wbinvl1_vol
  s_incperflevel 1
  s_decperflevel 1
  s_ttracedata
  v_clrexcp
  s_load_dword s13, s[4:5], 3
;; expect s12 = 9
;; expect s13 = 10
;; expect data = i + 7
