; As flush_after_rounding.s, for f16.
;; targets gfx1030/32
;; mode 0x100
;; data [0x3bfe3bff, 0x04010400, 0x387fe000, 0x387ff000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  v_pk_mul_f16 v8, v4, v5
  v_pk_fma_f16 v9, v4, v5, 0
  v_mov_b32 v10, 0
  v_mov_b32 v11, 0
  v_mov_b32 v12, 0
  v_ldexp_f16 v10, v4, -14
  v_cvt_f16_f32 v11, v6
  v_cvt_f16_f32 v12, v7
;; expect v8 = 0x04000000
;; expect v9 = 0x04000000
;; expect v10 = 0
;; expect v11 = 0
;; expect v12 = 0x0400
