; What needs a debugger costs nothing on a path that is not taken.
;; targets gfx700 gfx1030/32
  s_cmp_eq_u32 s8, 5
  s_cbranch_scc0 1f
  s_sethalt 1
  s_sendmsghalt 1
  s_rfe_b64 s[12:13]
1:
  v_mov_b32 v4, 3
;; expect v4 = 3
