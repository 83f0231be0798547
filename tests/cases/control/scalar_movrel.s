;; targets gfx700
;; groups 2
  s_mov_b32 s12, 12
  s_mov_b32 s13, 13
  s_mov_b32 s14, 14
  s_mov_b32 s15, 15
  s_lshl_b32 m0, s8, 1
  s_movrels_b32 s16, s13
  s_movrels_b64 s[18:19], s[12:13]
  s_movreld_b32 s20, 7
  s_movreld_b64 s[24:25], s[14:15]
;; expect s16 = [13, 15][group]
;; expect s19 = [13, 15][group]
;; expect s20 = [7, 0][group]
;; expect s22 = [0, 7][group]
;; expect s27 = [0, 15][group]
