; A clock replaces both of its registers with a time, which no test can foretell.
;; targets gfx1013/32
;; threads 96
  s_get_waveid_in_workgroup s12
  s_mov_b64 s[14:15], -1
  s_mov_b64 s[16:17], -1
  s_memtime s[14:15]
  s_memrealtime s[16:17]
  s_waitcnt lgkmcnt(0)
  s_cmp_lg_u64 s[14:15], -1
  s_cselect_b32 s18, 1, 0
  s_cmp_lg_u64 s[16:17], -1
  s_cselect_b32 s19, 1, 0
;; expect s12 = wave
;; expect s18 = 1
;; expect s19 = 1
