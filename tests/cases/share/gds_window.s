; M0 gives a base of 256 and a size of 32.
;; targets gfx700 gfx1030/64
  v_lshlrev_b32 v20, 2, v0
  v_mov_b32 v4, 1
  s_mov_b32 m0, 0x1000
  ds_write_b32 v20, v4 offset:256 gds
  s_mov_b32 m0, 0x01000020
  ds_add_rtn_u32 v5, v20, v0 gds
  s_mov_b32 m0, 0x1000
  ds_read_b32 v6, v20 offset:256 gds
;; expect v5 = lane < 8
;; expect v6 = lane < 8 ? lane + 1 : 1
