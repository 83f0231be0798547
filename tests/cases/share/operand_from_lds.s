; The second address is a signed count of dwords from the first: in the offset, or in the register.
;; targets gfx700
;; lds 1024
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 4, v0
  v_mov_b32 v4, 100
  v_mov_b32 v5, v0
  ds_write_b128 v20, v[4:7]
  ds_sub_src2_u32 v20 offset:1
  v_add v21, 8, v20
  ds_write_src2_b32 v21 offset:0x7ffe
  v_add v21, 12, v20
  v_or_b32 v21, -2 << 17, v21
  ds_add_src2_u32 v21 offset:0x8000
  ds_read_b128 v[4:7], v20
;; expect v4 = 100 - lane
;; expect v6 = 100 - lane
;; expect v7 = lane
