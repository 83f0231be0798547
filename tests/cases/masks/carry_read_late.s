; A carry that nothing reads is left out. These are read: far on, in half, and past a branch.
;; targets gfx700
  v_add_i32 v4, vcc, -16, v0
.rept 30
  v_xor_b32 v4, 1, v4
.endr
  v_cndmask_b32 v5, 0, 1, vcc
  s_mov_b32 s16, -40
  v_add_i32 v4, s[12:13], s16, v0
  s_mov_b32 s12, 0
  v_sub_i32 v4, vcc, 9, v0
  s_cmp_eq_u32 s8, 0
  s_cbranch_scc1 kept
  s_mov_b64 vcc, 0
kept:
  v_cndmask_b32 v6, 0, 1, vcc
  v_add_i32 v4, s[14:15], -8, v0
  s_cmp_eq_u32 s8, 1
  s_cmov_b64 s[14:15], 0
;; expect v5 = lane >= 16
;; expect s13 = 0xffffff00
;; expect v6 = lane > 9
;; expect s14 = 0xffffff00
