;; targets gfx1030/32
;; lds 256
;; data [1.5, 0xc0000000, 0.25, 4.0][i]
.macro try result, instruction:vararg
  ds_write_b64 v20, v[22:23]
  \instruction
  ds_read_b64 \result, v20
.endm
  v_lshlrev_b32 v20, 3, v0
  v_mov_b32 v22, -16
  v_mov_b32 v23, 1
  v_mov_b32 v24, v0
  v_lshlrev_b32 v25, 31, v0
  try v[4:5], ds_add_u64 v20, v[24:25]
  try v[6:7], ds_min_i64 v20, v[24:25]
  try v[8:9], ds_condxchg32_rtn_b64 v[26:27], v20, v[24:25]
  v_lshlrev_b32 v22, 2, v0
  buffer_load_dword v22, v22, s[4:7], 0 offen
  v_mov_b32 v24, 1.5
  try v[10:11], ds_add_f32 v20, v24
  try v[12:13], ds_min_f32 v20, v24
  try v[14:15], ds_cmpst_f32 v20, v24, v23
;; expect v4 = lane - 16
;; expect v5 = (lane << 31) + 1 + (lane >= 16)
;; expect v7 = lane << 31
;; expect v8 = -16
;; expect v9 = lane % 2 == 0
;; expect v10 = [3.0, 0xbf000000, 1.75, 5.5][lane]
;; expect v12 = [1.5, 0xc0000000, 0.25, 1.5][lane]
;; expect v14 = [1, 0xc0000000, 0.25, 4.0][lane]
