; ACO's loop with a continue and a break: the header takes EXEC from another mask.
;; targets gfx700 gfx1030/64
;; threads 128
;; lowering per-lane
  v_and_b32 v4, 7, v0
  s_mov_b64 s[12:13], exec
  s_mov_b64 s[14:15], exec
again:
  s_mov_b64 exec, s[14:15]
  v_add v5, 1, v5
  v_cmp_lt_u32 vcc, v4, v5
  s_andn2_b64 s[14:15], s[14:15], vcc
  s_cbranch_scc0 done
  s_mov_b64 exec, s[14:15]
  v_and_b32 v7, 1, v5
  v_cmp_eq_u32 vcc, 0, v7
  s_andn2_b64 exec, exec, vcc
  s_cbranch_scc0 again
  v_add v6, v5, v6
  s_branch again
done:
  s_mov_b64 exec, s[12:13]
;; expect v6 = [0, 1, 1, 4, 4, 9, 9, 16][thread]
