; Every thread of four waves meets on the same three words.
;; targets gfx700
;; threads 256
;; lds 16
  s_mov_b32 m0, -1
  ds_write_b128 v9, v[10:13]
  s_barrier
  v_mov_b32 v4, 99
  ds_add_u32 v9, v0
  ds_inc_u32 v9, v4 offset:4
  ds_dec_u32 v9, v4 offset:8
  s_barrier
  ds_read_b96 v[4:6], v9
;; expect v4 = 255 * 256 / 2
;; expect v5 = 56
;; expect v6 = 44
