; Neither result is carried round the loop. Mesa 22.3's lavapipe overwrites such values in lanes that
; have left, unless the module works around it.
;; targets gfx1030/32
;; data 100 + i
;; lowering per-lane
  v_and_b32 v4, 3, v0
again:
  v_lshl_add_u32 v5, v4, 2, 4
  buffer_load_dword v6, v5, s[4:7], 0 offen
  v_sub_co_u32 v4, vcc_lo, v4, 1
  s_andn2_b32 exec_lo, exec_lo, vcc_lo
  s_cbranch_execnz again
;; expect v5 = 4
;; expect v6 = 101
