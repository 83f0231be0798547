; Lane 5 reads lane 4, which is off.
;; targets gfx1030/32
.irp r, 4, 5, 6, 7, 8
  v_mov_b32 v\r, -1
.endr
  v_cmpx_ne_u32 4, v0
  v_mov_b32 v4, v0 row_shr:1
  v_mov_b32 v5, v0 row_shr:1 bound_ctrl:1
  v_mov_b32 v6, v0 row_shr:1 fi:1
  v_mov_b32 v7, v0 dpp8:[1,0,3,2,5,4,7,6]
  v_mov_b32 v8, v0 dpp8:[1,0,3,2,5,4,7,6] fi:1
;; expect v4 = lane == 4 || lane == 5 || lane % 16 == 0 ? -1 : lane - 1
;; expect v5 = lane == 4 ? -1 : lane == 5 || lane % 16 == 0 ? 0 : lane - 1
;; expect v6 = lane == 4 || lane % 16 == 0 ? -1 : lane - 1
;; expect v7 = lane == 4 ? -1 : lane == 5 ? 0 : lane ^ 1
;; expect v8 = lane == 4 ? -1 : lane ^ 1
