; The halves of a mask are swapped, combined and shifted as numbers, then used as masks again.
;; targets gfx700 gfx1030/64
  v_cmp_gt_u32 vcc, 36, v0
  s_mov_b32 s12, vcc_hi
  s_mov_b32 s13, vcc_lo
  v_cndmask_b32 v4, 0, 1, s[12:13]
  s_lshl_b64 s[14:15], vcc, 3
  v_cndmask_b32 v5, 0, 1, s[14:15]
  s_andn2_b32 exec_lo, vcc_lo, vcc_hi
  v_mov_b32 v6, 1
  s_ff1_i32_b64 s16, exec
  s_flbit_i32_b64 s17, vcc
;; expect v4 = lane < 4 || lane >= 32
;; expect v5 = lane >= 3 && lane < 39
;; expect v6 = lane >= 4
;; expect s16 = 4
;; expect s17 = 28
