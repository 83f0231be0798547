; An unaligned dword that straddles the end of a buffer, of LDS or of scratch is out of range.
;; targets gfx1030/32
;; threads 4
;; lds 512
;; scratch 16
;; data 0x11111111
  s_mov_b64 s[12:13], s[4:5]
  s_mov_b32 s14, 64
  s_mov_b32 s15, s7
  v_mov_b32 v5, -1
  v_add_nc_u32 v4, 60, v0
  buffer_load_dword v8, v4, s[12:15], 0 offen
  v_add_nc_u32 v6, 1, v4
  buffer_store_dword v5, v6, s[12:15], 0 offen
  ds_write_b32 v7, v5 offset:508
  s_waitcnt lgkmcnt(0)
  ds_read_b32 v9, v0 offset:508
  scratch_store_dword v7, v5, off offset:12
  scratch_store_dword v0, v7, off offset:13
  scratch_load_dword v10, v0, off offset:12
;; expect v8 = lane == 0 ? 0x11111111 : 0
;; expect v9 = lane == 0 ? 0xffffffff : 0
;; expect v10 = lane == 0 ? 0xffffffff : 0
;; expect data = 0x11111111
