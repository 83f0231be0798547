; Two constants make a clamp, wherever they stand and in either order.
;; targets gfx700 gfx1030/32
;; data [0.25, 1.5, 8.0, 0x7fc00000][i]
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v4, v4, s[4:7], 0 offen
  v_med3_f32 v5, v4, 2.0, 1.0
  v_med3_f32 v6, 2.0, v4, 1.0
  v_med3_f32 v7, 1.0, 2.0, v4
  v_med3_i32 v8, 9, 3, v0
  v_med3_u32 v9, 3, v0, 9
;; expect v5 = [1.0, 1.5, 2.0, 1.0][lane]
;; expect v6 = [1.0, 1.5, 2.0, 1.0][lane]
;; expect v7 = [1.0, 1.5, 2.0, 1.0][lane]
;; expect v8 = min(max(lane, 3), 9)
;; expect v9 = min(max(lane, 3), 9)
