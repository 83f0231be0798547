; With neither a fused multiply-add nor f64, an fma is made from bits, which no host flushes.
;; targets gfx700
;; threads 1
;; without fused-multiply-add
;; without float64
;; data [0x3effffff, 0, 0x807fffff][i]
  buffer_load_dwordx3 v[4:6], off, s[4:7], 0
  s_waitcnt vmcnt(0)
  v_fma_f32 v7, v4, v5, v6
;; expect v7 = 0
