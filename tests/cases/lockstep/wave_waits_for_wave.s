; The first wave polls a flag that the second sets, so no barrier for the workgroup may stand between.
; The flag starts set, since a host need not run the two side by side.
;; targets gfx700
;; threads 128
;; lowering whole-wave
;; data 1
again:
  buffer_load_dword v4, off, s[4:7], 0 glc
  s_waitcnt vmcnt(0)
  v_cmp_eq_u32 vcc, 0, v4
  s_cbranch_vccnz again
  buffer_store_dword v4, off, s[4:7], 0 offset:4
;; expect v4 = 1
