; v_cvt_pkrtz_f16_f32 ignores clamp. v_pack_b32_f16 flushes by MODE's input bit alone, and outside
; IEEE mode leaves a signalling NaN as it is. A float constant is an f16 to v_ldexp_f16's exponent.
;; targets gfx1030/32
;; mode 0x140
;; data 0x7c050003
  buffer_load_dword v4, off, s[4:7], 0
  v_cvt_pkrtz_f16_f32_e64 v5, 4.0, -2.0 clamp
  v_pack_b32_f16 v6, v4, v4 op_sel:[1,0,0]
  .long 0xd53b0007, 0x0001e0f2  ; v_ldexp_f16 v7, 1.0, 0.5
;; expect v5 = 0xc0004400
;; expect v6 = 0x00037c05
;; expect v7 = 0x7c00
