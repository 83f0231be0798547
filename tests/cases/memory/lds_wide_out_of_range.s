; Wide LDS accesses whose addresses cannot be bounded: those past the end read zero, even after
; stores there, and change nothing inside.
;; targets gfx700 gfx1030/32
;; lds 256
;; data i
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v4, v4, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  v_lshlrev_b32 v5, 4, v4
  v_or_b32 v8, 0x100, v0
  v_or_b32 v9, 0x200, v0
  v_or_b32 v10, 0x300, v0
  v_or_b32 v11, 0x400, v0
  ds_write_b128 v5, v[8:11]
  ds_read_b128 v[12:15], v5 offset:16
  ds_read_b32 v16, v5 offset:24
;; expect v12 = lane < 15 ? 0x101 + lane : 0
;; expect v15 = lane < 15 ? 0x401 + lane : 0
;; expect v16 = lane < 15 ? 0x301 + lane : 0
