; A barrier counts waves, so it holds even for a wave with no lane on.
;; targets gfx700
;; threads 100
;; lds 512
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  ds_write_b32 v4, v0
  v_cmp_gt_u32 vcc, 30, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_barrier
  ds_read_b32 v5, v4 offset:280
;; expect v5 = thread < 30 ? thread + 70 : 0
