; gfx7 keeps to its manual where gfx10 was measured not to: ADD_TID_ENABLE adds to an index,
; swizzling needs none, and a dword is checked by its first byte. Channels repeat as on gfx10.
; Out of range, even a format without a zero reads zero.
;; targets gfx700
;; threads 8
;; data 100 + i
  s_mov_b32 s12, s4
  s_mov_b32 s13, 4 << 16
  s_mov_b32 s14, 64
  s_mov_b32 s15, 0x824fac
  v_mov_b32 v4, 3
  buffer_load_dword v8, v4, s[12:15], 0 idxen
  s_mov_b32 s13, 1 << 31 | 16 << 16
  s_mov_b32 s15, 0xa4fac
  buffer_load_dword v9, off, s[12:15], 0 offset:8
  s_mov_b32 s13, 0
  s_mov_b32 s14, 6
  buffer_load_dword v10, off, s[12:15], 0 offset:4
  buffer_load_format_xyzw v[11:14], off, s[12:15], 0
  tbuffer_load_format_x v15, off, s[12:15], 0 format:[BUF_DATA_FORMAT_8,BUF_NUM_FORMAT_SNORM_OGL] offset:8
;; expect v8 = 103 + lane
;; expect v9 = 116
;; expect v10 = 101
;; expect v12 = 100
;; expect v14 = 100
;; expect v15 = 0
