; ACO's loop. It leaves with the last lanes to break still in EXEC, and has two ways out.
;; targets gfx700
;; lowering per-lane
  s_mov_b64 s[12:13], exec
again:
  s_mov_b64 s[14:15], exec
  v_cmpx_le_u32 vcc, v0, v4
  s_andn2_b64 s[14:15], s[14:15], exec
  s_cbranch_scc0 done
  s_mov_b64 exec, s[14:15]
  v_add v4, 3, v4
  v_cmpx_lt_u32 vcc, 40, v4
  s_andn2_b64 s[14:15], s[14:15], exec
  s_cbranch_scc0 done
  s_mov_b64 exec, s[14:15]
  s_branch again
done:
  s_mov_b64 exec, s[12:13]
;; expect v4 = min((lane + 2) / 3 * 3, 42)
