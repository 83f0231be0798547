;; targets gfx700
  s_mov_b32 m0, 0x00100020
  v_mov_b32 v4, 100
  ds_write_b32 v9, v4 offset:4 gds
  s_mov_b32 exec_lo, 0x11
  s_mov_b32 exec_hi, 2
  ds_append v5 offset:4 gds
  v_mbcnt_lo_u32_b32 v6, exec_lo, v5
  v_mbcnt_hi_u32_b32 v6, exec_hi, v6
  s_mov_b64 exec, -1
  s_mov_b32 m0, 0x20
  ds_read_b32 v7, v9 offset:20 gds
;; expect v5 = lane == 0 || lane == 4 || lane == 33 ? 100 : 0
;; expect v6 = lane == 0 ? 100 : lane == 4 ? 101 : lane == 33 ? 102 : 0
;; expect v7 = 103
