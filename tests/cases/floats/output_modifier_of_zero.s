; An output modifier makes a zero or a denormal +0 before it scales. A number that div:2 takes below
; the smallest normal is flushed afterwards, and keeps its sign.
;; targets gfx700 gfx1030/32
;; mode 0x100
;; data [0x80000000, 0x80ffffff, 0x81000000, 0x80400000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  v_mul_f32_e64 v8, v4, 1.0 mul:2
  v_mul_f32_e64 v9, v5, 1.0 div:2
  v_mul_f32_e64 v10, v6, 1.0 div:2
  v_max_f32_e64 v11, v7, v7 mul:4
;; expect v8 = 0
;; expect v9 = 0x80000000
;; expect v10 = 0x80800000
;; expect v11 = 0
