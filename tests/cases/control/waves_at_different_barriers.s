; The hardware counts arrivals, whichever instruction each wave waits at.
;; targets gfx1030/32
;; threads 64
;; lds 256
  v_lshlrev_b32 v4, 2, v0
  v_readfirstlane_b32 s12, v0
  s_cmp_eq_u32 s12, 0
  s_cbranch_scc1 consumer
  ds_write_b32 v4, v0
  s_barrier
  s_branch done
consumer:
  s_barrier
  ds_read_b32 v5, v4 offset:128
done:
;; expect v5 = wave == 0 ? lane + 32 : 0
