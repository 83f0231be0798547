; Threads fill waves x first, whatever the group's shape.
;; targets gfx1030/32
;; threads 5 3 4
  v_readfirstlane_b32 s12, v0
  v_readfirstlane_b32 s13, v1
  v_readfirstlane_b32 s14, v2
  v_mbcnt_lo_u32_b32 v4, -1, 0
;; expect s12 = [0, 2][wave]
;; expect s13 = 0
;; expect s14 = [0, 2][wave]
;; expect v4 = lane
