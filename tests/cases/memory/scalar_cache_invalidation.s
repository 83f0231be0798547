; After s_dcache_inv a scalar load sees what the shader stored, so resolve may not flatten it.
;; targets gfx700 gfx1030/32
;; data 5
  s_load_dword s12, s[4:5], 0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v4, 6
  buffer_store_dword v4, off, s[4:7], 0 glc
  s_waitcnt vmcnt(0)
  s_dcache_inv
  s_load_dword s13, s[4:5], 0
;; expect s12 = 5
;; expect s13 = 6
;; expect data = i == 0 ? 6 : 5
