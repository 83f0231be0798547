; gfx7 drops the low bits of an address, and so does the PS5 in its alignment mode.
;; targets gfx700 ps5
;; lds 1024
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 4, v0
  v_mov_b32 v4, 0x44332211
  v_mov_b32 v5, 0x88776655
  ds_write_b64 v20, v[4:5] offset:4
  ds_read_b32 v6, v20 offset:7
  ds_read_u16 v7, v20 offset:3
;; expect v6 = 0x88776655
;; expect v7 = 0x4433
