; A scalar load through the pointer that a store went through is not made before the dispatch.
;; targets gfx1013/64 gfx1030/32
;; data 5
  v_mov_b32 v4, 6
  global_store_dword v5, v4, s[4:5] offset:256
  s_waitcnt_vscnt null, 0
  s_load_dword s12, s[4:5], 256
;; expect s12 = 6
