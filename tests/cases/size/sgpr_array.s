; The SGPRs as an array, which a wave has once however many lanes an invocation holds.
;; targets gfx700 gfx1030/32
;; groups 2
  s_mov_b32 s20, 100
  s_mov_b32 s21, 200
  s_mov_b32 s22, 300
  s_mov_b32 s23, 400
  s_lshl_b32 m0, s8, 1
  .rept 16
  s_movrels_b32 s12, s20
  s_add_u32 s12, s12, 1
  s_movreld_b32 s20, s12
  v_add v4, s12, v4
  .endr
  s_movrels_b64 s[14:15], s[20:21]
;; expect s20 = [116, 100][group]
;; expect s22 = [300, 316][group]
;; expect s14 = [116, 316][group]
;; expect s15 = [200, 400][group]
;; expect v4 = [100, 300][group] * 16 + 136
