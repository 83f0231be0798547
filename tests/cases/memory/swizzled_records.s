; OOB_SELECT 3 with swizzling and a stride counts the scalar offset as records, and checks the
; offset against the stride. Between lanes that interleave, a wider element reaches nothing.
;; targets gfx1013/64 gfx1030/32
;; threads 8
;; data 100 + i
  s_mov_b32 s12, s4
  s_mov_b32 s13, 1 << 31 | 12 << 16
  s_mov_b32 s14, 13
  s_or_b32 s15, s7, 1 << 23
  buffer_load_dwordx2 v[8:9], off, s[12:15], 8 offset:8
  tbuffer_load_format_x v10, off, s[12:15], 0 format:[BUF_FMT_32_UINT]
  tbuffer_load_format_xy v[11:12], off, s[12:15], 0 format:[BUF_FMT_32_32_UINT]
;; expect v8 = lane < 5 ? 118 + lane : 0
;; expect v9 = 0
;; expect v10 = 100 + lane
;; expect v11 = 0
