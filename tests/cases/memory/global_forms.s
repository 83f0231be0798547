; A negative offset, the lane's number as the address, and the status dword of tfe.
;; targets gfx1030/32 gfx1030/64
;; data 1000 + i
  v_mad_u32_u24 v4, v0, 4, s4
  v_add v4, 64, v4
  global_load_dword v8, v[4:5], off offset:-8
  global_load_dword_addtid v9, s[4:5] offset:16
  v_mov_b32 v11, 5
  buffer_load_dword v[10:11], off, s[4:7], 0 offset:8 tfe
  global_store_dword_addtid v0, s[4:5] offset:1024
;; expect v8 = 1014 + lane
;; expect v9 = 1004 + lane
;; expect v10 = 1002
;; expect v11 = 0
;; expect data = i >= 256 && i < 256 + wave_size ? i - 256 : 1000 + i
