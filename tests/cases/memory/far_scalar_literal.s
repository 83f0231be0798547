; gfx7's literal offset counts dwords, and reaches all of 4 GiB. ACO makes such offsets.
;; targets gfx700
;; data i + 1
  s_buffer_load_dword s12, s[4:7], 0x3ff00002
  s_buffer_load_dword s13, s[4:7], 0x102
  s_waitcnt lgkmcnt(0)
;; expect s12 = 0
;; expect s13 = 0x103
