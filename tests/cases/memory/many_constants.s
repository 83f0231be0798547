; More flattened dwords than push constants hold, and a scalar buffer that ends inside a load.
;; targets gfx1030/32
;; data 3 * i
  s_load_dwordx16 s[16:31], s[4:5], 0
  s_load_dwordx16 s[32:47], s[4:5], 64
  s_load_dwordx16 s[48:63], s[4:5], 128
  s_buffer_load_dwordx4 s[64:67], s[4:7], 4088
  s_waitcnt lgkmcnt(0)
.set r, 16
.rept 48
  s_add_u32 s12, s12, s[r]
.set r, r + 1
.endr
;; expect s12 = 3 * 47 * 48 / 2
;; expect s65 = 3 * 1023
;; expect s66 = 0
