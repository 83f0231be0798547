; Wave n goes round n + 1 times, adding the next wave's total to its own.
;; targets gfx1030/32
;; threads 96
;; lds 512
  v_lshlrev_b32 v4, 2, v0
  v_mov_b32 v5, 1
  ds_write_b32 v4, v5
  ds_write_b32 v4, v5 offset:128
  v_readfirstlane_b32 s12, v0
again:
  s_barrier
  ds_read_b32 v6, v4 offset:128
  s_barrier
  v_add v5, v5, v6
  ds_write_b32 v4, v5
  s_sub_u32 s12, s12, 32
  s_cbranch_scc0 again
;; expect v5 = [2, 4, 4][wave]
