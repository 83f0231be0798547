; An f64's exponents must be 768 apart, and the step is 128. These are the high words.
;; targets gfx700 gfx1030/64
;; data [0, 0x10000000, 0, 0x40000000, 0, 0x10100000, 0, 0x40000000, 0, 0x70000000, 0, 0x40000000][i % 12]
  v_lshlrev_b32 v4, 4, v0
  buffer_load_dwordx4 v[4:7], v4, s[4:7], 0 offen
  v_div_scale_f64 v[8:9], vcc, v[4:5], v[6:7], v[4:5]
  v_div_scale_f64 v[10:11], vcc, v[6:7], v[6:7], v[4:5]
  v_cndmask_b32 v12, 0, 1, vcc
;; expect v9 = [0x18000000, 0x10100000, 0x70000000][lane]
;; expect v11 = [0x40000000, 0x40000000, 0x48000000][lane]
;; expect v12 = [1, 0, 1][lane]
