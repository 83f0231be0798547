; OOB_SELECT 0 checks the last byte of a dword or an element against the stride.
;; targets gfx1013/64 gfx1030/32
;; threads 4
;; data 0x11111111
  s_mov_b32 s12, s4
  s_mov_b32 s13, 10 << 16
  s_mov_b32 s14, 3
  s_and_b32 s15, s7, 0x0fffffff
  buffer_load_dwordx2 v[8:9], v0, s[12:15], 0 idxen offset:4
  buffer_load_ushort v10, v0, s[12:15], 0 idxen offset:8
  tbuffer_load_format_x v11, v0, s[12:15], 0 format:[BUF_FMT_32_32_UINT] idxen offset:4
;; expect v8 = lane < 3 ? 0x11111111 : 0
;; expect v9 = 0
;; expect v10 = lane < 3 ? 0x1111 : 0
;; expect v11 = 0
