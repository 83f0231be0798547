; The VGPR's offset and the instruction's wrap together. The scalar offset and a later dword don't.
;; targets gfx700 gfx1030/32
;; data 100 + i
  v_and_b32 v4, 1, v0
  v_lshlrev_b32 v4, 2, v4
  v_or_b32 v4, -8, v4
  s_add_u32 s12, s8, 8
  buffer_load_dword v8, v4, s[4:7], 0 offen offset:8
  buffer_load_dword v9, v4, s[4:7], 8 offen
  buffer_load_dword v10, v4, s[4:7], s12 offen
  buffer_load_dwordx3 v[11:13], v4, s[4:7], 0 offen
  buffer_store_dwordx3 v[0:2], v4, s[4:7], 0 offen
  s_sub_u32 s13, s8, 4
  s_buffer_load_dwordx2 s[14:15], s[4:7], s13
;; expect v8 = 100 + lane % 2
;; expect v9 = 0
;; expect v10 = 0
;; expect v13 = 0
;; expect s15 = 0
;; expect data = 100 + i
