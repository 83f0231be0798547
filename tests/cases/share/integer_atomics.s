; Memory starts as lane - 8; the operands are 20 and, where there is a second, 3.
;; targets gfx700 gfx1030/64
;; lds 256
.macro try result, instruction:vararg
  ds_write_b32 v20, v21
  \instruction
  ds_read_b32 \result, v20
.endm
  s_mov_b32 m0, -1
  v_lshlrev_b32 v20, 2, v0
  v_add v21, -8, v0
  v_mov_b32 v22, 20
  v_mov_b32 v23, 3
  try v4, ds_sub_u32 v20, v22
  try v5, ds_rsub_rtn_u32 v6, v20, v22
  try v7, ds_inc_u32 v20, v22
  try v8, ds_dec_u32 v20, v22
  try v9, ds_min_i32 v20, v22
  try v10, ds_min_u32 v20, v22
  try v11, ds_max_i32 v20, v22
  try v12, ds_max_u32 v20, v22
  try v13, ds_mskor_b32 v20, v22, v23
  try v14, ds_cmpst_b32 v20, v22, v23
  try v15, ds_wrap_rtn_b32 v16, v20, v22, v23
  try v17, ds_xor_b32 v20, v22
;; expect v4 = lane - 28
;; expect v5 = 28 - lane
;; expect v6 = lane - 8
;; expect v7 = lane < 8 || lane >= 28 ? 0 : lane - 7
;; expect v8 = lane <= 8 || lane > 28 ? 20 : lane - 9
;; expect v9 = min(lane - 8, 20)
;; expect v10 = lane < 8 ? 20 : min(lane - 8, 20)
;; expect v11 = max(lane - 8, 20)
;; expect v12 = lane < 8 ? lane - 8 : max(lane - 8, 20)
;; expect v13 = (lane - 8) & ~20 | 3
;; expect v14 = lane == 28 ? 3 : lane - 8
;; expect v15 = lane < 8 || lane >= 28 ? lane - 28 : lane - 5
;; expect v17 = (lane - 8) ^ 20
