; Five records of 12 bytes. Both the index and the offset within a record are checked.
;; targets gfx700 gfx1013/64
;; data 1000 + i
  s_mov_b32 s12, s4
  s_mov_b32 s13, 12 << 16
  s_mov_b32 s14, 5
  s_and_b32 s15, s7, 0x0fffffff
  buffer_load_dwordx2 v[8:9], v0, s[12:15], 0 idxen offset:8
  buffer_load_dword v10, v0, s[12:15], 12 idxen
;; expect v8 = lane < 5 ? 1002 + 3 * lane : 0
;; expect v9 = 0
;; expect v10 = lane < 5 ? 1003 + 3 * lane : 0
