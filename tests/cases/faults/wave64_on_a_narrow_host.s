; Ballots and broadcasts see all 64 lanes.
;; targets gfx700 gfx1030/64
  v_cmp_lt_u32 vcc, 19, v0
  s_bcnt1_i32_b64 s12, vcc
  v_readlane_b32 s13, v0, 50
;; expect s12 = 44
;; expect s13 = 50
