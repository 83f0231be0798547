; 64 KiB of LDS is more than any host's shared memory, so each group's goes to a buffer.
;; targets gfx1030/64
;; threads 128
;; groups 3
;; lds 65536
  v_lshlrev_b32 v4, 9, v0
  v_lshl_add_u32 v5, s8, 8, v0
  ds_write_b32 v4, v5 offset:508
  s_waitcnt lgkmcnt(0)
  s_barrier
  v_xor_b32 v4, 127 << 9, v4
  ds_read_b32 v8, v4 offset:508
;; expect v8 = 256 * group + 127 - thread
