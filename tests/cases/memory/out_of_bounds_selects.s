; gfx10's OOB_SELECT: 1 checks the index alone, 2 only that there are records, 3 the offset alone.
;; targets gfx1030/32
;; data 1000 + i
  s_mov_b32 s12, s4
  s_mov_b32 s13, 8 << 16
  s_mov_b32 s14, 20
  s_mov_b32 s15, 0x11016fac
  buffer_load_dword v8, v0, s[12:15], 0 idxen offset:12
  s_mov_b32 s15, 0x21016fac
  buffer_load_dword v9, v0, s[12:15], 0 idxen offset:12
  s_mov_b32 s15, 0x31016fac
  buffer_load_dword v10, v0, s[12:15], 0 idxen offset:4
;; expect v8 = lane < 20 ? 1003 + 2 * lane : 0
;; expect v9 = 1003 + 2 * lane
;; expect v10 = 1001 + 2 * lane
