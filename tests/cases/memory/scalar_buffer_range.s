; On gfx10 a scalar load reads only whole dwords of its buffer, and its offsets' sum doesn't wrap.
;; targets gfx1013/64 gfx1030/32
;; data i == 8 ? 4 : 100 + i
  s_mov_b64 s[12:13], s[4:5]
  s_mov_b32 s14, 6
  s_buffer_load_dwordx2 s[20:21], s[12:15], 0
  s_add_u32 s14, s14, s8
  s_buffer_load_dwordx2 s[22:23], s[12:15], 0
  s_sub_u32 s16, s8, 4
  s_buffer_load_dword s24, s[4:7], s16 offset:8
  s_load_dword s17, s[4:5], 32
  s_waitcnt lgkmcnt(0)
  s_sub_u32 s17, 0, s17
  ; resolve makes this load itself, since its result is a pointer's offset.
  s_buffer_load_dword s18, s[4:7], s17 offset:36
  s_waitcnt lgkmcnt(0)
  s_load_dword s25, s[4:5], s18
;; expect s20 = 100
;; expect s21 = 0
;; expect s22 = 100
;; expect s23 = 0
;; expect s24 = 0
;; expect s25 = 100
