; The second store lands after the first, whichever lanes make them.
;; targets gfx700 gfx1030/32
  v_lshlrev_b32 v4, 2, v0
  buffer_store_dword v9, v4, s[4:7], 0 offen
  v_xor_b32 v5, 124, v4
  buffer_store_dword v0, v5, s[4:7], 0 offen
;; expect data = i < wave_size ? i ^ 31 : 0
