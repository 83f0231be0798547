; Waves count in the order of their making, each by its first active lane's value, though they come
; to different instructions and a barrier follows.
;; targets gfx700 gfx1030/64
;; threads 192
;; groups 5
  s_mov_b32 m0, 0x1000000
  v_readfirstlane_b32 s12, v0
  v_add v4, 3, v0
  v_and_b32 v4, 63, v4
  s_cmp_eq_u32 s12, 64
  s_cbranch_scc1 1f
  ds_ordered_count v5, v4 offset:0x304 gds
  s_branch 2f
1:
  s_lshl_b64 exec, exec, 7
  ds_ordered_count v5, v4 offset:0x304 gds
  s_waitcnt lgkmcnt(0)
  v_readfirstlane_b32 s13, v5
  s_mov_b64 exec, -1
  v_mov_b32 v5, s13
2:
  s_waitcnt lgkmcnt(0)
  s_barrier
;; expect v5 = 16 * group + [0, 3, 13][wave]
