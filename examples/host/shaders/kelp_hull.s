; HS: passes the control point on, and cuts a taller frond into more pieces.
; s[0:3] is the V# of the factors' ring, and s4 this wave's offset in it.
  s_mov_b32 m0, -1
  v_and_b32 v1, 0xff, v1  ; the patch
  v_lshlrev_b32 v2, 4, v1
  ds_read_b128 v[8:11], v2
  s_waitcnt lgkmcnt(0)
  ds_write_b128 v2, v[8:11] offset:128  ; The outputs follow the eight patches' inputs.

  v_mul_f32 v4, 16.0, v9
  v_mov_b32 v5, 2.0
  v_mov_b32 v6, v4
  v_mul_u32_u24 v1, 24, v1
  buffer_store_dwordx2 v[4:5], v1, s[0:3], s4 offen            ; the left and bottom edges
  buffer_store_dwordx2 v[4:5], v1, s[0:3], s4 offen offset:8   ; the right and top edges
  buffer_store_dwordx2 v[5:6], v1, s[0:3], s4 offen offset:16  ; the inside
  s_endpgm
