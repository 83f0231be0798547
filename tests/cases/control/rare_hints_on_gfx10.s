;; targets gfx1013/64
;; data i + 7
;; lowering per-lane
  s_version 4
  s_load_dword s12, s[4:5], 8
  s_waitcnt_vmcnt null, 0
  s_waitcnt_expcnt null, 0
  s_waitcnt_lgkmcnt null, 0
  s_atc_probe 7, s[4:5], 0
  s_atc_probe_buffer 7, s[4:7], 0
  s_dcache_wb
  s_dcache_discard s[4:5], 0
  s_dcache_discard_x2 s[4:5], 0
  s_gl1_inv
  buffer_gl1_inv
  s_wait_idle
  s_wakeup
  s_ttracedata_imm 3
  v_pipeflush
  ds_nop
  s_load_dword s13, s[4:5], 12
;; expect s12 = 9
;; expect s13 = 10
;; expect data = i + 7
