; Every lane has read before any writes, in each wave of a larger group.
;; targets gfx700 gfx1030/32
;; threads 128
;; data 7 * i
  v_lshlrev_b32 v4, 2, v0
  v_xor_b32 v5, 124, v4
  buffer_load_dword v6, v5, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  buffer_store_dword v6, v4, s[4:7], 0 offen
;; expect data = 7 * (i < 128 ? i ^ 31 : i)
