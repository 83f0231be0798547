; A result is rounded to full precision and only then flushed. One step short of the smallest normal
; is exact, and so flushed, though as a denormal it would round up. Anything nearer survives.
;; targets gfx700 gfx1030/32
;; mode 0x100
;; data [0x3f7fffff, 0x00800000, 0x3f7ffffe, 0x00800001, 0xe0000000, 0x380fffff, 0xf0000000, 0x380fffff, 0xffffffff, 0x3fefffff, 0, 0x00100000, 0xfffffffe, 0x3fefffff, 1, 0x00100000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  buffer_load_dwordx4 v[8:11], off, s[4:7], 0 offset:16
  buffer_load_dwordx4 v[12:15], off, s[4:7], 0 offset:32
  buffer_load_dwordx4 v[16:19], off, s[4:7], 0 offset:48
  v_mul_f32 v20, v4, v5
  v_mul_f32 v21, v6, v7
  v_fma_f32 v22, -v4, v5, 0
  v_fma_f32 v23, -v6, v7, 0
  v_mov_b32 v1, -126
  v_ldexp_f32 v24, v4, v1
  v_cvt_f32_f64 v25, v[8:9]
  v_cvt_f32_f64 v26, v[10:11]
  v_mul_f64 v[27:28], v[12:13], v[14:15]
  v_mul_f64 v[29:30], v[16:17], v[18:19]
  v_fma_f64 v[31:32], -v[12:13], v[14:15], 0
  v_mov_b32 v1, -1022
  v_ldexp_f64 v[33:34], v[12:13], v1
  s_mov_b32 vcc_lo, 0
  s_mov_b32 vcc_hi, 0
  v_div_fmas_f32 v35, v4, v5, 0
  v_div_fmas_f32 v36, v6, v7, 0
;; expect v20 = 0
;; expect v21 = 0x00800000
;; expect v22 = 0x80000000
;; expect v23 = 0x80800000
;; expect v24 = 0
;; expect v25 = 0
;; expect v26 = 0x00800000
;; expect v28 = 0
;; expect v30 = 0x00100000
;; expect v32 = 0x80000000
;; expect v34 = 0
;; expect v35 = 0
;; expect v36 = 0x00800000
