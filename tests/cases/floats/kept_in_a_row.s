; Denormals enter, arise in and leave one row of arithmetic, in some lanes and not in others.
;; targets gfx700 gfx1030/64
;; mode 0xf0
;; without keeps-denormals32
;; data [0x00000003, 0x00800000, 1.0, 0x00ffffff][i]
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v5, v4, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  v_mul_f32 v6, 0.5, v5
  v_add_f32 v7, v6, v6
  v_fma_f32 v8, v6, 4.0, -v5
  v_cmp_lt_f32 vcc, 0, v6
  v_cndmask_b32 v9, 0, v7, vcc
  v_sub_f32 v10, v9, v5
;; expect v6 = [2, 0x00400000, 0.5, 0x00800000][lane]
;; expect v7 = [4, 0x00800000, 1.0, 0x01000000][lane]
;; expect v8 = [5, 0x00800000, 1.0, 0x01000000][lane]
;; expect v10 = [1, 0, 0, 1][lane]
