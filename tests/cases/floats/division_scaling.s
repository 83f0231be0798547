; v_div_scale looks only at exponent fields. 96 or more apart, it moves one operand towards the other
; and sets VCC, even beside a zero. Otherwise it moves both or neither.
;; targets gfx700 gfx1030/64
;; data [0x10000000, 2.0, 0x10800000, 2.0, 0x70000000, 2.0, 0x6f800000, 2.0, 1.0, 0x7e800000, 0x7e000000, 0x7e800000, 0x0c000000, 0x1c000000, 0x0c800000, 0x1c000000, 0, 4.0, 4.0, 0, 0, 0x10000000][i % 22]
  v_lshlrev_b32 v4, 3, v0
  buffer_load_dwordx2 v[4:5], v4, s[4:7], 0 offen
  v_div_scale_f32 v6, vcc, v4, v5, v4
  v_div_scale_f32 v7, vcc, v5, v5, v4
  v_cndmask_b32 v8, 0, 1, vcc
  v_cmp_u_f32 vcc, v6, v7
  v_cndmask_b32_e64 v6, v6, -1, vcc
  v_cndmask_b32_e64 v7, v7, -1, vcc
;; expect v6 = [0x30000000, 0x10800000, 0x70000000, 0x6f800000, 1.0, 0x5e000000, 0x2c000000, 0x0c800000, -1, -1, -1][lane]
;; expect v7 = [2.0, 2.0, 0x60000000, 2.0, 0x5e800000, 0x5e800000, 0x3c000000, 0x1c000000, -1, -1, -1][lane]
;; expect v8 = [1, 0, 1, 0, 1, 0, 0, 0, 1, 1, 0][lane]
