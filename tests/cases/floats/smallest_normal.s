; A flushed result is rounded first, as if exponents had no lower bound. That holds for operands
; from memory, and for constants that a driver's compiler multiplies by itself.
;; targets gfx700 gfx1030/32
;; data [0x00800000, 0x3f7fffff, 0x00800001, 0x3f7ffffe][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  s_waitcnt vmcnt(0)
  v_mul_f32 v8, v4, v5
  v_mul_f32 v9, v6, v7
  v_fma_f32 v10, v6, v7, -v20
  v_mov_b32 v11, 0x1e3ce508
  v_mul_f32 v12, v11, v11
  v_mov_b32 v13, 0x00800001
  v_mul_f32 v14, 0x3f7ffffe, v13
  v_mul_f32 v15, 0.5, v4
  v_sub_f32 v16, v6, v4
;; expect v8 = 0
;; expect v9 = 0x00800000
;; expect v10 = 0x00800000
;; expect v12 = 0
;; expect v14 = 0x00800000
;; expect v15 = 0
;; expect v16 = 0
