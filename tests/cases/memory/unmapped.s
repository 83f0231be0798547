; Through a wild pointer or a null descriptor, loads and atomics give zero and stores vanish.
;; targets gfx700 gfx1030/32
;; data 7
  v_lshlrev_b32 v4, 24, v0
  v_mov_b32 v5, 0x7654
  v_mov_b32 v10, 9
  flat_store_dword v[4:5], v10
  flat_load_dword v8, v[4:5]
  flat_atomic_inc v9, v[4:5], v10 glc
  buffer_store_dword v10, off, s[12:15], 0
  buffer_atomic_add v10, off, s[12:15], 0 glc
  s_buffer_load_dword s18, s[12:15], 0
  s_load_dword s19, s[16:17], 4
;; expect v8 = 0
;; expect v9 = 0
;; expect v10 = 0
;; expect s18 = 0
;; expect s19 = 0
;; expect data = 7
