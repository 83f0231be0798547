; Dword 0 picks a V# from the table that the same buffer holds. Entry 2 starts at dword 64.
;; targets gfx700
;; data i == 0 ? 2 : i >= 8 && i < 12 ? [data_address + 256, 0, 16, 0x27fac][i] : 1000 + i
  buffer_load_dword v4, off, s[4:7], 0
  v_readfirstlane_b32 s16, v4
  s_lshl_b32 s16, s16, 4
  s_buffer_load_dwordx4 s[12:15], s[4:7], s16
  buffer_load_dword v5, off, s[12:15], 0
;; expect v5 = 1064
