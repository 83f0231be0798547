; Records of 16 bytes, interleaved dword by dword in groups of eight, with the lane as the index.
;; targets gfx700 gfx1030/32
;; data i
  s_mov_b32 s12, s4
  s_mov_b32 s13, 1 << 31 | 16 << 16
  s_mov_b32 s14, 64
  s_and_b32 s15, s7, 0x0fffffff
  s_or_b32 s15, s15, 1 << 23 | 1 << 19
  buffer_load_dwordx2 v[8:9], off, s[12:15], 0 offset:4
;; expect v8 = lane / 8 * 32 + 8 + lane % 8
;; expect v9 = lane / 8 * 32 + 16 + lane % 8
