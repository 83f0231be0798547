; The file ends where RSRC1 says.
;; targets gfx700 gfx1030/32
;; vgprs 32
;; groups 2
  s_add_u32 m0, s8, 21
  v_movreld_b32 v10, 7
  v_movrels_b32 v4, v10
;; expect v4 = [7, lane][group]
;; expect v31 = [7, 0][group]
