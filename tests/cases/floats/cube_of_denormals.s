; Whatever MODE says, a denormal weighs nothing and is not negative when a cube's face is chosen, and
; it is copied as it is to a coordinate. Output modifiers apply even where denormals are kept.
;; targets gfx700 gfx1030/32
;; mode 0x1f0
;; data [0x00000700, 0x80000050, 0x80000003, 0x40400000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  v_cubeid_f32 v8, v4, v5, v6
  v_cubema_f32 v9, v4, v5, v6
  v_cubesc_f32 v10, v4, v5, v6
  v_cubema_f32 v11, v4, v5, v7 mul:2
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
  v_cubetc_f32 v12, v4, v5, v7
;; expect v8 = 4.0
;; expect v9 = 0
;; expect v10 = 0x00000700
;; expect v11 = 12.0
;; expect v12 = 0x00000050
