;; targets gfx1030/64
;; lds 512
  s_mov_b32 m0, 16
  ds_write_addtid_b32 v0 offset:8
  v_lshlrev_b32 v20, 2, v0
  ds_read_b32 v4, v20 offset:24
  s_mov_b32 m0, 0
  ds_read_addtid_b32 v5 offset:24
;; expect v4 = lane
;; expect v5 = lane
