; A carry-out is a mask like any other, and is zero in lanes that are off.
;; targets gfx1030/64
  v_cmpx_ne_u32 50, v0
  v_add_co_u32 v4, s[12:13], v0, -16
  v_add_co_ci_u32 v5, vcc, 0, 0, s[12:13]
;; expect s12 = 0xffff0000
;; expect s13 = ~(1 << 18)
;; expect v5 = lane >= 16 && lane != 50
