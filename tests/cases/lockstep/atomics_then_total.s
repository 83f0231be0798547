; Every lane's atomic is done before any lane reads the total.
;; targets gfx700 gfx1030/64
  v_mov_b32 v4, 1
  buffer_atomic_add v4, off, s[4:7], 0
  buffer_load_dword v5, off, s[4:7], 0 glc
  s_waitcnt vmcnt(0)
;; expect v5 = 64
