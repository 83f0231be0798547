; A scalar load of a line that the cache can't hold yet sees what the shader has stored there.
;; targets gfx700 gfx1030/32
;; data 5
  v_mov_b32 v4, 6
  buffer_store_dword v4, off, s[4:7], 0 offset:256
  buffer_store_dword v4, off, s[4:7], 0 offset:512
  s_waitcnt vmcnt(0)
  s_movk_i32 s14, 256
  s_load_dword s12, s[4:5], s14
  s_movk_i32 s14, 512
  s_buffer_load_dword s13, s[4:7], s14
;; expect s12 = 6
;; expect s13 = 6
