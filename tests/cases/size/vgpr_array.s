; So many indexed moves that the VGPRs become an array, mixed with moves by name.
;; targets gfx700 gfx1030/32
;; groups 3
;; lowering per-lane
  v_mov_b32 v10, 100
  v_mov_b32 v11, v0
  v_mov_b32 v12, 300
  s_mov_b32 m0, s8
  .rept 2
  v_movrels_b32 v4, v10
  v_add v4, 1, v4
  v_movreld_b32 v10, v4
  .endr
  v_add v11, 50, v11
  v_movrels_b32 v5, v10
  s_add_u32 m0, s8, 250
  v_movrels_b32 v6, v10
  v_movreld_b32 v10, 7
; These do nothing, but are counted.
  s_mov_b64 exec, 0
  .rept 8
  v_movrels_b32 v4, v10
  .endr
  s_mov_b64 exec, -1
;; expect v10 = [102, 100, 100][group]
;; expect v11 = lane + [50, 52, 50][group]
;; expect v12 = [300, 300, 302][group]
;; expect v5 = [102, lane + 52, 302][group]
;; expect v6 = lane
