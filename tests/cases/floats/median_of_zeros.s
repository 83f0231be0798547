; gfx10's median puts -0 below +0, where its manual takes them for equal.
;; targets gfx1013/32 gfx1030/32
;; data [0x80000000, 0, -1.0][i]
  buffer_load_dwordx3 v[4:6], off, s[4:7], 0
  v_med3_f32 v7, v4, v5, v6
  v_med3_f32 v8, v5, v4, v5
;; expect v7 = 0x80000000
;; expect v8 = 0
