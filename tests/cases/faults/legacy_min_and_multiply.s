; A legacy minimum gives its second operand when either is NaN; zero times anything is zero.
;; targets gfx700
;; data [0x7fc00000, 2.0][i]
  buffer_load_dwordx2 v[4:5], off, s[4:7], 0
  v_min_legacy_f32 v6, v5, v4
  v_min_legacy_f32 v7, v4, v5
  v_min_f32 v8, v5, v4
  v_mul_legacy_f32 v9, 0, v4
;; expect v6 = 0x7fc00000
;; expect v7 = 2.0
;; expect v8 = 2.0
;; expect v9 = 0
