; Offsets count elements. With equal offsets, only the first value is written.
;; targets gfx700 gfx1030/64
;; lds 4096
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 2, v0
  v_add v4, 10, v0
  v_add v5, 20, v0
  ds_write2st64_b32 v20, v4, v5 offset0:1 offset1:3
  ds_write2_b32 v20, v4, v5 offset0:128 offset1:128
  ds_read2_b32 v[6:7], v20 offset0:192 offset1:64
  ds_wrxchg2st64_rtn_b32 v[8:9], v20, v0, v20 offset0:2 offset1:3
  ds_read2st64_b32 v[10:11], v20 offset0:3 offset1:3
  v_lshlrev_b32 v20, 3, v0
  ds_write2st64_b64 v20, v[4:5], v[6:7] offset0:2 offset1:3
  ds_read2_b64 v[12:15], v20 offset0:192 offset1:128
;; expect v6 = 20 + lane
;; expect v7 = 10 + lane
;; expect v8 = 10 + lane
;; expect v9 = 20 + lane
;; expect v11 = 4 * lane
;; expect v12 = 20 + lane
;; expect v15 = 20 + lane
