; Compilers reach private memory through a swizzled V#, with the frame scaled by the wave size.
;; targets gfx700 gfx1013/64
;; scratch 64
  s_mov_b32 s13, 1 << 31
  s_mov_b32 s14, -1
  s_or_b32 s15, s7, 1 << 23 | 3 << 21 | 1 << 19
  s_movk_i32 s16, 16 * 64
  v_or_b32 v5, 0x300, v0
  buffer_store_dword v5, off, s[12:15], s16 offset:4
  v_mov_b32 v6, 0x77
  buffer_store_byte v6, off, s[12:15], 0 offset:22
  v_mov_b32 v4, 20
  buffer_load_dword v8, v4, s[12:15], 0 offen
  buffer_store_dword v5, off, s[12:15], 0 offset:64
  buffer_load_dword v9, off, s[12:15], 0 offset:64
;; expect v8 = 0x770300 + lane
;; expect v9 = 0
