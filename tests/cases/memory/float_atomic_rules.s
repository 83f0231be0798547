; Minimum, on LDS and in a buffer. A signalling NaN wins, quieted; a quiet one loses, the old one
; first; denormals are flushed as MODE says, here for f32 and not for f64.
;; targets gfx700 gfx1030/32
;; threads 8
;; lds 256
;; data i >= 16 ? 0 : [0x7f900000, 1.0, 0x7fc00001, 1.0, 0x7fc00001, 9, 0, 0x7f900001, 1.0, 0xff900002, 2.0, 0x7fc00003, 0xffc00004, 1.0, 0x80000007, 0x7f900002][i]
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v5, v4, s[4:7], 0 offen
  buffer_load_dword v6, v4, s[4:7], 0 offen offset:32
  s_waitcnt vmcnt(0)
  ds_write_b32 v4, v5
  ds_min_f32 v4, v6
  ds_read_b32 v8, v4
  buffer_atomic_fmin v6, v4, s[4:7], 0 offen
  buffer_load_dword v9, v4, s[4:7], 0 offen glc
  ; A denormal equals zero.
  ds_write_b32 v4, v5
  ds_cmpst_f32 v4, v7, v0
  ds_read_b32 v10, v4
  v_lshlrev_b32 v4, 3, v0
  v_mov_b32 v12, 5
  v_mov_b32 v14, 1
  v_min_u32 v15, 1, v0
  v_xor_b32 v15, 1, v15
  v_mul_u32_u24 v15, 0x7ff, v15
  v_lshlrev_b32 v15, 20, v15
  ds_write_b64 v4, v[12:13] offset:64
  ds_max_f64 v4, v[14:15] offset:64
  ds_read_b64 v[12:13], v4 offset:64
;; expect v8 = [0x7fd00000, 0xffd00002, 2.0, 1.0, 0xffc00004, 0, 0x80000000, 0x7fd00002][lane]
;; expect v9 = [0x7fd00000, 0xffd00002, 2.0, 1.0, 0xffc00004, 0, 0x80000000, 0x7fd00002][lane]
;; expect v10 = [0x7f900000, 1.0, 0x7fc00001, 1.0, 0x7fc00001, 5, 6, 0x7f900001][lane]
;; expect v12 = lane == 0 ? 1 : 5
;; expect v13 = lane == 0 ? 0x7ff80000 : 0
