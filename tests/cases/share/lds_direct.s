; M0 has the address, and above it the type: unsigned byte, short, dword, and from 4 the signed ones.
;; targets gfx700 gfx1030/32
;; lds 256
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 2, v0
  v_or_b32 v4, 0x1234f080, v0
  ds_write_b32 v20, v4
  s_waitcnt lgkmcnt(0)
  s_mov_b32 m0, 0x0000c
  v_mov_b32 v5, src_lds_direct
  s_mov_b32 m0, 0x1000c
  v_mov_b32 v6, src_lds_direct
  s_mov_b32 m0, 0x20010
  v_xor_b32 v7, src_lds_direct, v0
  s_mov_b32 m0, 0x4000c
  v_mov_b32 v8, src_lds_direct
  s_mov_b32 m0, 0x5000c
  v_mov_b32 v9, src_lds_direct
;; expect v5 = 0x83
;; expect v6 = 0xf083
;; expect v7 = 0x1234f084 ^ lane
;; expect v8 = 0xffffff83
;; expect v9 = 0xfffff083
