; The array has as many VGPRs as RSRC1 says.
;; targets gfx700 gfx1030/32
;; vgprs 32
;; groups 2
  s_add_u32 m0, s8, 21
  v_movreld_b32 v10, 7
  v_movrels_b32 v4, v10
  s_mov_b64 exec, 0
  .rept 100
  v_movrels_b32 v5, v10
  .endr
  s_mov_b64 exec, -1
;; expect v4 = [7, lane][group]
;; expect v31 = [7, 0][group]
