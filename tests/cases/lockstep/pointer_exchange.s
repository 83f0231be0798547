; Written through a descriptor and read through a pointer, across a wait and an invalidation.
;; targets gfx1013/64 gfx1030/32
  v_lshlrev_b32 v4, 2, v0
  v_add v5, 100, v0
  buffer_store_dword v5, v4, s[4:7], 0 offen
  s_waitcnt_vscnt null, 0
  buffer_gl0_inv
  v_xor_b32 v6, 124, v4
  global_load_dword v7, v6, s[4:5]
  s_waitcnt vmcnt(0)
;; expect v7 = 100 + (thread ^ 31)
