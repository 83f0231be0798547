; The write neither lands nor wraps around, and the read gives zero.
;; targets gfx700 gfx1030/64
;; lds 512
  s_mov_b32 m0, 0x200
  v_mov_b32 v5, 5
  ds_write_b32 v9, v5
  v_mov_b32 v4, 0x400
  v_mov_b32 v5, 7
  ds_write_b32 v4, v5
  ds_read_b32 v6, v4
  ds_read_b32 v7, v9
;; expect v6 = 0
;; expect v7 = 5
