; Past the end of the file, a source is the file's first register and a destination is not written.
;; targets gfx700 gfx1030/32
  s_add_u32 m0, s8, 250
  v_mov_b32 v4, 4
  v_movrels_b32 v5, v6
  v_movreld_b32 v10, 7
  s_movrels_b32 s12, s20
  s_sub_u32 s12, s12, s0
;; expect v4 = 4
;; expect v5 = lane
;; expect s12 = 0
