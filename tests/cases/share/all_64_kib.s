; More LDS than most hosts have shared memory. Each group has its own.
;; targets gfx1030/64
;; threads 128
;; groups 2
;; lds 65536
  v_lshlrev_b32 v20, 9, v0
  v_lshl_or_b32 v4, s8, 8, v0
  ds_write_b32 v20, v4 offset:508
  s_barrier
  v_xor_b32 v20, 127 << 9, v20
  ds_read_b32 v5, v20 offset:508
;; expect v5 = group << 8 | 127 - thread
