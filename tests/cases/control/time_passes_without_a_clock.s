; A wave that waits for time to pass must not wait for ever.
;; targets gfx700 gfx1013/32
;; without shader-clock
  s_memtime s[12:13]
  s_waitcnt lgkmcnt(0)
1:
  s_memtime s[14:15]
  s_waitcnt lgkmcnt(0)
  s_sub_u32 s16, s14, s12
  s_cmp_lt_u32 s16, 1000
  s_cbranch_scc1 1b
  s_cselect_b32 s17, 0, 1
;; expect s17 = 1
