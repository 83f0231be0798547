; Large f64s still have a fraction to lose, and a small negative one becomes -0.
;; targets gfx700 gfx1030/32
;; data [0x40600000, 0x41d00000, 0, 0xbfd00000, 1, 0xc3300000, 0xffffffff, 0x3fdfffff][i]
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  buffer_load_dwordx4 v[8:11], off, s[4:7], 0 offset:16
  v_trunc_f64 v[12:13], v[4:5]
  v_rndne_f64 v[14:15], v[4:5]
  v_trunc_f64 v[16:17], v[6:7]
  v_rndne_f64 v[18:19], v[6:7]
  v_rndne_f64 v[20:21], v[8:9]
  v_rndne_f64 v[22:23], v[10:11]
;; expect v12 = 0x40400000
;; expect v14 = 0x40800000
;; expect v17 = 0x80000000
;; expect v19 = 0x80000000
;; expect v20 = 1
;; expect v23 = 0
