; Vulkan leaves these undefined, and SwiftShader gives -127 for log2(0) and infinity for exp2(NaN).
; It also rounds an unsigned integer twice.
;; targets gfx700 gfx1030
;; threads 7
;; without ieee-functions32
;; data [0, 0x80000000, 1, 0x7f800000, 0xff800000, 0x7fc00000, 0xffffff6b][i]
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v4, v4, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  v_log_f32 v5, v4
  v_exp_f32 v6, v4
  v_sqrt_f32 v7, v4
  v_rsq_f32 v8, v4
  v_cvt_f32_u32 v9, v4
; Every NaN becomes 7.
.irp r, 5, 6, 7, 8
  v_cmp_u_f32 vcc, v\r, v\r
  v_cndmask_b32_e64 v\r, v\r, 7, vcc
.endr
;; expect v5 = [0xff800000, 0xff800000, 0xff800000, 0x7f800000, 7, 7, 7][lane]
;; expect v6 = [1.0, 1.0, 1.0, 0x7f800000, 0, 7, 7][lane]
;; expect v7 = [0, 0x80000000, 0, 0x7f800000, 7, 7, 7][lane]
;; expect v8 = [0x7f800000, 0xff800000, 0x7f800000, 0, 7, 7, 7][lane]
;; expect v9 = [0, 0x4f000000, 1.0, 0x4eff0000, 0x4f7f8000, 0x4eff8000, 0x4f7fffff][lane]
