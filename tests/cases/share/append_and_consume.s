; On LDS, M0 is part of the counter's address.
;; targets gfx1030/64
;; lds 64
  v_mov_b32 v4, 100
  ds_write_b32 v9, v4 offset:24
  s_mov_b32 m0, 16
  v_cmpx_gt_u32 40, v0
  ds_append v5 offset:8
  v_cmpx_lt_u32 29, v0
  ds_consume v6 offset:8
  s_mov_b64 exec, -1
  ds_read_b32 v7, v9 offset:24
;; expect v5 = lane < 40 ? 100 : 0
;; expect v6 = lane >= 30 && lane < 40 ? 140 : 0
;; expect v7 = 130
