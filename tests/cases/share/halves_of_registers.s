;; targets gfx1030/32
;; lds 256
  v_lshlrev_b32 v20, 3, v0
  v_mov_b32 v4, 0x91a2b3c4
  ds_write_b32 v20, v4
  ds_write_b16_d16_hi v20, v4 offset:4
  ds_write_b8_d16_hi v20, v4 offset:6
  ds_write_b8 v20, v4 offset:7
.irp r, 5, 6, 7, 8
  v_mov_b32 v\r, 0x11112222
.endr
  ds_read_u8_d16 v5, v20
  ds_read_i8_d16_hi v6, v20 offset:1
  ds_read_u16_d16_hi v7, v20
  ds_read_i8_d16 v8, v20 offset:3
  ds_read_b32 v9, v20 offset:4
;; expect v5 = 0x111100c4
;; expect v6 = 0xffb32222
;; expect v7 = 0xb3c42222
;; expect v8 = 0x1111ff91
;; expect v9 = 0xc4a291a2
