; Both ignore EXEC, and the lane's number wraps around.
;; targets gfx700 gfx1030/64
;; groups 2
  v_mul_u32_u24 v4, 3, v0
  v_mov_b32 v5, 1
  s_mov_b64 exec, 0
  s_add_u32 m0, s8, 64 + 40
  v_readlane_b32 s12, v4, m0
  v_writelane_b32 v5, s12, m0
  v_writelane_b32 v5, 9, 63
;; expect s12 = 3 * (40 + group)
;; expect v5 = lane == 40 + group ? 3 * lane : lane == 63 ? 9 : 1
