; A raw buffer checks each dword of a wide access, and counts the scalar offset.
;; targets gfx700 gfx1030/32
;; data 1000 + i
  s_mov_b64 s[12:13], s[4:5]
  s_mov_b32 s14, 72
  s_mov_b32 s15, s7
  v_lshlrev_b32 v4, 4, v0
  buffer_load_dwordx4 v[8:11], v4, s[12:15], 16 offen
  s_waitcnt vmcnt(0)
  s_barrier
  buffer_store_dword v0, v4, s[12:15], 0 offen offset:8
;; expect v8 = lane < 4 ? 1004 + 4 * lane : 0
;; expect v9 = lane < 4 ? 1005 + 4 * lane : 0
;; expect v10 = lane < 3 ? 1006 + 4 * lane : 0
;; observe v11
;; expect data = i % 4 == 2 && i < 18 ? i / 4 : 1000 + i
