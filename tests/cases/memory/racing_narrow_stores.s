; Lanes that race for one byte leave one of their values, and never a mixture.
;; targets gfx700 gfx1030/32
;; without storage8
;; without storage16
;; threads 8
;; lds 256
  v_lshlrev_b32_e64 v4, v0, 1
  s_mov_b32 m0, -1
  ds_write_b32 v5, v5
  s_waitcnt lgkmcnt(0)
  ds_write_b8 v5, v4 offset:1
  buffer_store_byte v4, off, s[4:7], 0 offset:2
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_barrier
  ds_read_b32 v6, v5
  buffer_load_dword v7, off, s[4:7], 0 glc
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_barrier
  buffer_store_dword v5, off, s[4:7], 0
  v_bcnt_u32_b32 v6, v6, 0
  v_bcnt_u32_b32 v7, v7, 0
;; expect v6 = 1
;; expect v7 = 1
