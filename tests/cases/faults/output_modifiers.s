; Clamping turns NaN into zero, and comes after scaling.
;; targets gfx1013/32
;; data 0x7f800000
  buffer_load_dword v4, off, s[4:7], 0
  v_sub_f32_e64 v5, v4, v4 clamp
  v_add_f32_e64 v6, 0.5, 1.0 clamp div:2
;; expect v5 = 0
;; expect v6 = 0.75
