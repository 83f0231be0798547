; Rounded up, an f32 denormal becomes the least f16, whatever modifiers it has come through.
;; targets gfx700
;; mode 0x1f4
;; data [0x80000001, 0x00000001, 0, 0][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  v_cvt_f16_f32_e64 v8, |v4|
  v_cvt_f16_f32_e64 v9, -v4
  v_cvt_f16_f32_e64 v10, -v5
;; expect v8 = 1
;; expect v9 = 1
;; expect v10 = 0x8000
