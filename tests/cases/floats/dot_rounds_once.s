; v_dot2_f32_f16 rounds the exact sum of its three terms, and always flushes a denormal addend.
;; targets gfx1030/32
;; mode 0x1f0
;; data [0x0c006c00, 0xcb800000, 0x0c003c00, 0x2b800000, 0x00000123, 0x80008000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  buffer_load_dwordx2 v[8:9], off, s[4:7], 0 offset:16
  v_dot2_f32_f16 v10, v4, v4, v5  ; 2^24 + 2^-24 - 2^24
  v_dot2_f32_f16 v11, v6, v6, v7  ; 1 + 2^-24 + 2^-40
  v_dot2_f32_f16 v12, v9, v9, v8
  v_mov_b32 v13, 0x80000000
  v_dot2c_f32_f16 v13, v9, v6
;; expect v10 = 0x33800000
;; expect v11 = 0x3f800001
;; expect v12 = 0
;; expect v13 = 0x80000000
