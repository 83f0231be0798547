; The source's index is in M0's low half, the destination's in its high half.
;; targets gfx1030/32
;; groups 2
  s_mov_b32 s12, 12
  s_mov_b32 s13, 13
  v_mov_b32 v4, 4
  v_mov_b32 v5, 5
  v_mov_b32 v9, 9
  s_or_b32 m0, s8, 0x10000
  s_movrelsd_2_b32 s14, s12
  v_movrelsd_2_b32 v6, v4
  v_swaprel_b32 v8, v4
;; expect s15 = 12 + group
;; expect v7 = 4 + group
;; expect v9 = 4 + group
;; expect v4 = [9, 4][group]
;; expect v5 = [5, 9][group]
