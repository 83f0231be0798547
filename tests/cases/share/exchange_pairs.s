; ds_wrxchg2 is two exchanges, even with equal offsets. Every lane's first comes before any second.
;; targets gfx700 gfx1030/32
;; lds 2048
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 3, v0
  v_add v4, 10, v0
  v_add v5, 20, v0
  v_add v6, 30, v0
  v_add v7, 40, v0
  ds_write_b32 v20, v4 offset:4
  ds_wrxchg2_rtn_b32 v[8:9], v20, v5, v6 offset0:1 offset1:1
  ds_read_b32 v10, v20 offset:4
  ds_wrxchg2st64_rtn_b64 v[12:15], v20, v[4:5], v[6:7] offset0:1 offset1:1
  ds_read_b64 v[16:17], v20 offset:512
  ; Each lane's second place is the next lane's first.
  v_mov_b32 v21, 77
  v_mov_b32 v22, 1024
  ds_write_b32 v20, v21 offset:1036
  ds_write_b32 v20, v6 offset:1028
  v_add v20, v20, v22
  ds_wrxchg2_rtn_b32 v[18:19], v20, v4, v5 offset0:1 offset1:3
;; expect v8 = 10 + lane
;; expect v9 = 20 + lane
;; expect v10 = 30 + lane
;; expect v15 = 20 + lane
;; expect v17 = 40 + lane
;; expect v18 = 30 + lane
;; expect v19 = lane == wave_size - 1 ? 77 : 11 + lane
