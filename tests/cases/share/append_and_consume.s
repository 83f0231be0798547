; On LDS the counter is at the instruction's offset, whatever M0 holds.
;; targets gfx700 gfx1013/64 gfx1030/64
;; lds 64
  s_mov_b32 m0, 48
  v_mov_b32 v4, 100
  ds_write_b32 v9, v4 offset:8
  v_cmp_gt_u32 vcc, 40, v0
  s_mov_b64 exec, vcc
  ds_append v5 offset:8
  v_cmp_lt_u32 vcc, 29, v0
  s_mov_b64 exec, vcc
  s_mov_b32 m0, -1
  ds_consume v6 offset:8
  s_mov_b64 exec, -1
  ds_read_b32 v7, v9 offset:8
;; expect v5 = lane < 40 ? 100 : 0
;; expect v6 = lane >= 30 && lane < 40 ? 140 : 0
;; expect v7 = 130
