; op_sel works on every 16-bit operation, and a result leaves the register's other half alone.
; v4 holds 1 and 3, and v5 0.5 and 4, low half first. No assembler knows these encodings.
;; targets ps4pro
;; data [0x42003c00, 0x44003800][i]
  buffer_load_dwordx2 v[4:5], off, s[4:7], 0
.irp r, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16
  v_mov_b32 v\r, 0xabcd1234
.endr
  .long 0x640c0b04              ; v_add_f16 v6, v4, v5
  .long 0xd264b007, 0x00020b04  ; v_add_f16 v7, v4, v5 op_sel:[1,1,1]
  .long 0xd26a1008, 0x00020b04  ; v_mul_f16 v8, v4, v5 op_sel:[1,0,0]
  .long 0xd3aa9009, 0x00000105  ; v_sqrt_f16 v9, v5 op_sel:[1,1]
  .long 0xd20f200a, 0x00020884  ; v_lshrrev_b16 v10, 4, v4 op_sel:[0,1,0]
  .long 0xd207000b, 0x00020b04  ; v_add_nc_u16 v11, v4, v5
  .long 0xd21bb80c, 0x00020b04  ; v_add_nc_i16 v12, v4, v5 op_sel:[1,1,1] clamp
  .long 0xd283500d, 0x04160b04  ; v_mad_f16 v13, v4, v5, v5 op_sel:[1,0,1,0]
  .long 0xd192206a, 0x00020b04  ; v_cmp_lt_f16 vcc, v4, v5 op_sel:[0,1,0]
  v_cndmask_b32 v14, 0, 1, vcc
  .long 0xd316100f, 0x00000104  ; v_cvt_f32_f16 v15, v4 op_sel:[1,0]
  v_cvt_f16_f32 v16, 2.0        ; As on the base console, this one clears the other half.
;; expect v6 = 0xabcd3e00
;; expect v7 = 0x47001234
;; expect v8 = 0xabcd3e00
;; expect v9 = 0x40001234
;; expect v10 = 0xabcd0420
;; expect v11 = 0xabcd7400
;; expect v12 = 0x7fff1234
;; expect v13 = 0xabcd4580
;; expect v14 = 1
;; expect v15 = 3.0
;; expect v16 = 0x4000
