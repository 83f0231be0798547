; v_cvt_flr_i32_f32 and v_cvt_rpi_i32_f32 saturate a NaN by its sign, after the source's modifiers.
; v_cvt_i32_f32 gives 0.
;; targets gfx700 gfx1030/32
;; data [0x7fc00123, 0xffc00000, 0x7f800001, 0xffa00000][i]
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v4, v4, s[4:7], 0 offen
  v_cvt_flr_i32_f32 v5, v4
  v_cvt_rpi_i32_f32 v6, v4
  v_cvt_flr_i32_f32_e64 v7, -v4
  v_cvt_rpi_i32_f32_e64 v8, |v4|
  v_cvt_i32_f32 v9, v4
  v_cvt_flr_i32_f32 v10, 0xffc00000
;; expect v5 = 0x7fffffff + lane % 2
;; expect v6 = 0x7fffffff + lane % 2
;; expect v7 = 0x80000000 - lane % 2
;; expect v8 = 0x7fffffff
;; expect v9 = 0
;; expect v10 = 0x80000000
