; A group of one wave needs no s_barrier, so compilers leave only the wait, or nothing at all.
;; targets gfx700 gfx1013/64 gfx1030/32
;; lowering per-lane
  v_lshlrev_b32 v4, 2, v0
  v_add v5, 50, v0
  buffer_store_dword v5, v4, s[4:7], 0 offen
  v_xor_b32 v6, 124, v4
  buffer_load_dword v7, v6, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
;; expect v7 = 50 + (thread ^ 31)
