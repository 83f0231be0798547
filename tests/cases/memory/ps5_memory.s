; A PS5 drops an address's bits below the access's size, and has apertures of its own. Read as 32
; bits, an aperture gives its low dword.
;; targets ps5/32
;; threads 8
;; lds 256
;; data 100 + i
  buffer_load_dword v8, v0, s[4:7], 0 offen
  global_load_dword v9, v0, s[4:5]
  s_mov_b64 s[12:13], src_shared_base
  s_mov_b64 s[14:15], src_private_base
  s_mov_b32 s16, src_shared_base
  v_lshlrev_b32 v4, 2, v0
  v_mov_b32 v5, 0x80000000
  ds_write_b32 v4, v0
  flat_load_dword v10, v[4:5]
;; expect v8 = 100 + lane / 4
;; expect v9 = 100 + lane / 4
;; expect s13 = 0x80000000
;; expect s15 = 0x70000000
;; expect s16 = 0
;; expect v10 = lane
