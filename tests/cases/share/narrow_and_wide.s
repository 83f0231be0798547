; Each lane has 32 bytes of its own.
;; targets gfx700 gfx1030/64
;; lds 2048
;; data 0x83828180 + 0x04040404 * i
  s_mov_b32 m0, -1
  buffer_load_dwordx4 v[4:7], off, s[4:7], 0
  v_lshlrev_b32 v20, 5, v0
  ds_write_b128 v20, v[4:7]
  ds_write_b96 v20, v[5:7] offset:16
  ds_write_b8 v20, v0 offset:1
  ds_write_b16 v20, v0 offset:6
  ds_read_b64 v[8:9], v20
  ds_read_u8 v10, v20 offset:3
  ds_read_i8 v11, v20 offset:3
  ds_read_u16 v12, v20 offset:18
  ds_read_i16 v13, v20 offset:18
  ds_read_b96 v[14:16], v20 offset:16
;; expect v8 = 0x83820080 | lane << 8
;; expect v9 = 0x8584 | lane << 16
;; expect v10 = 0x83
;; expect v11 = 0xffffff83
;; expect v12 = 0x8786
;; expect v13 = 0xffff8786
;; expect v16 = 0x8f8e8d8c
