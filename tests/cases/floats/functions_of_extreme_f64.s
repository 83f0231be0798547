; Mesa's f64 reciprocal and roots know no denormals, and lose the sign of 1 / -infinity.
; The operands are 2^-1024, 2^1023 and -infinity, and only high halves are not zero.
;; targets gfx700 gfx1030
;; threads 3
;; without ieee-functions64
;; data [0x00040000, 0x7fe00000, 0xfff00000][i]
  v_lshlrev_b32 v5, 2, v0
  buffer_load_dword v5, v5, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  v_rcp_f64 v[6:7], v[4:5]
  v_rsq_f64 v[8:9], v[4:5]
  v_cmp_u_f64 vcc, v[8:9], v[8:9]
  v_lshrrev_b32 v9, 4, v9
  v_cndmask_b32_e64 v9, v9, 7, vcc
;; expect v7 = [0x7ff00000, 0x00080000, 0x80000000][lane]
;; expect v9 = [0x05ff0000, 0x01ff6a09, 7][lane]
