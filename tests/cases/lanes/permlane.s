; Each lane names the next column. Lane 18 is off.
;; targets gfx1030/64 gfx1013/32
.irp r, 4, 5, 6, 7
  v_mov_b32 v\r, -1
.endr
  s_mov_b32 s12, 0x87654321
  s_mov_b32 s13, 0x0fedcba9
  v_cmpx_ne_u32 18, v0
  v_permlane16_b32 v4, v0, s12, s13
  v_permlane16_b32 v5, v0, s12, s13 op_sel:[1,0]
  v_permlanex16_b32 v6, v0, s12, s13 op_sel:[0,1]
  v_permlanex16_b32 v7, v0, s12, s13 op_sel:[1,1]
;; expect v4 = lane == 17 || lane == 18 ? -1 : lane / 16 * 16 + (lane + 1) % 16
;; expect v5 = lane == 18 ? -1 : lane / 16 * 16 + (lane + 1) % 16
;; expect v6 = lane == 18 ? -1 : lane == 1 ? 0 : (lane / 16 ^ 1) * 16 + (lane + 1) % 16
;; expect v7 = lane == 18 ? -1 : (lane / 16 ^ 1) * 16 + (lane + 1) % 16
