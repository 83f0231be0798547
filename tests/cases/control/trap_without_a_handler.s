; With TRAP_PRESENT clear, s_trap does nothing. Nor do a halt and a kill of zero.
;; targets gfx700 gfx1030/32
  v_mov_b32 v4, 7
  s_trap 2
  s_sethalt 0
  s_setkill 0
  v_add v4, v4, v0
;; expect v4 = 7 + lane
