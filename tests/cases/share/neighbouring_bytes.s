; Four lanes write the bytes of one dword at once.
;; targets gfx1030/32
;; lds 32
  ds_write_b8 v0, v0
  v_and_b32 v4, 28, v0
  ds_read_b32 v5, v4
;; expect v5 = 0x03020100 + 0x01010101 * (lane & 28)
