; The second wave ends before the barrier, which the first then passes alone.
;; targets gfx700 gfx1030/64
;; threads 128
;; lds 512
;; lowering per-lane
  s_mov_b32 m0, -1
  v_cmp_gt_u32 vcc, 48, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_cbranch_execz done
  v_lshlrev_b32 v4, 2, v0
  ds_write_b32 v4, v0
  s_waitcnt lgkmcnt(0)
  s_barrier
  v_xor_b32 v4, 60, v4
  ds_read_b32 v5, v4
  s_waitcnt lgkmcnt(0)
done:
  s_mov_b64 exec, s[12:13]
;; expect v5 = thread < 48 ? thread ^ 15 : 0
