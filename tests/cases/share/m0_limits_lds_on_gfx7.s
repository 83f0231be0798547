;; targets gfx700
;; lds 512
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 2, v0
  v_mov_b32 v4, 1
  ds_write_b32 v20, v4
  s_mov_b32 m0, 40
  ds_write_b32 v20, v0
  ds_read_b32 v5, v20
  s_mov_b32 m0, 0x10000
  ds_read_b32 v6, v20
;; expect v5 = lane < 10 ? lane : 0
;; expect v6 = lane < 10 ? lane : 1
