; gfx10's minimum, maximum and median flush by MODE's bit for sources alone.
;; targets gfx1030/32
;; mode 0x150
;; data 0x00000123
  buffer_load_dword v4, off, s[4:7], 0
  v_max_f32 v5, 0, v4
  v_med3_f32 v6, v4, 0, 1.0
  v_pk_min_f16 v7, v4, v4
;; expect v5 = 0x123
;; expect v6 = 0x123
;; expect v7 = 0x123
