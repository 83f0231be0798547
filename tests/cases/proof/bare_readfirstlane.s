; The first lane is the first that is on, or lane 0 when none is.
;; targets gfx1030/64
;; threads 128
;; lowering whole-wave
  v_readfirstlane_b32 s12, v0
  v_cmpx_lt_u32 100, v0
  v_readfirstlane_b32 s13, v0
;; expect s12 = 64 * wave
;; expect s13 = [0, 101][wave]
