;; targets gfx1030/32
  s_branch again
triple:
  v_mad_u32_u24 v4, v4, 3, v0
  s_setpc_b64 s[14:15]
again:
  s_call_b64 s[14:15], triple
  s_add_u32 s12, s12, 1
  s_cmp_lt_u32 s12, 3
  s_cbranch_scc1 again
;; expect v4 = 13 * lane
