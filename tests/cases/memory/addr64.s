; A 64-bit offset is not checked, and gfx7 ignores a dword address's low bits.
;; targets gfx700
;; data 1000 + i
  s_mov_b64 s[12:13], 0x40
  s_mov_b32 s15, 0xf000
  v_mad_u32_u24 v4, v0, 4, s4
  buffer_load_dword v8, v[4:5], s[12:15], 8 addr64 offset:7
  s_movk_i32 s20, 0x400
  v_add v4, s20, v4
  buffer_atomic_add v0, v[4:5], s[12:15], 0 addr64
;; expect v8 = 1019 + lane
;; expect data = 1000 + i + (i >= 272 && i < 336 ? i - 272 : 0)
