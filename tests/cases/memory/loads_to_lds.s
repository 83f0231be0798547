; The value goes to LDS at M0 + offset + 4 * lane, and the offset applies to memory too.
;; targets gfx700 gfx1013/32
;; lds 1024
;; data 0x80 + i
  s_mov_b32 m0, 0x1000 << 4 | 0x40
  v_lshlrev_b32 v4, 3, v0
  buffer_load_dword v4, s[4:7], 0 offen offset:4 lds
  s_mov_b32 m0, 0x200
  buffer_load_ubyte v4, s[4:7], 0 offen lds
  s_mov_b32 m0, -1
  s_waitcnt vmcnt(0)
  v_lshlrev_b32 v5, 2, v0
  ds_read_b32 v8, v5 offset:0x44
  ds_read_b32 v9, v5 offset:0x200
;; expect v8 = 0x81 + 2 * lane
;; expect v9 = 0x80 + 2 * lane
