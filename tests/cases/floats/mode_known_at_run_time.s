; Each group takes another rounding mode, and groups from 4 on keep denormals. One plus 3/4 of a last
; place shows the first, and half of the smallest normal number the second.
;; targets gfx700 gfx1030/64
;; groups 8
;; data [1.0, 0x33c00000, 0x00800000, 0x00400000][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  s_lshr_b32 s12, s8, 2
  s_mul_i32 s12, s12, 0x30
  s_and_b32 s13, s8, 3
  s_or_b32 s12, s12, s13
  s_waitcnt vmcnt(0)
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 8), s12
  v_add_f32 v8, v4, v5
  v_sub_f32_e64 v9, -v4, v5
  v_mul_f32 v10, 0.5, v6
  v_cmp_lt_f32_e64 s[14:15], 0, v7
  v_cndmask_b32_e64 v11, 0, 1, s[14:15]
;; expect v8 = 0x3f800000 + [1, 1, 0, 0][group]
;; expect v9 = 0xbf800000 + [1, 0, 1, 0][group]
;; expect v10 = group < 4 ? 0 : 0x00400000
;; expect v11 = group >= 4
