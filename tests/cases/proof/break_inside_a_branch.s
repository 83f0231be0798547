; ACO leaves a loop when the last lane breaks, from inside a region that other lanes skip.
;; targets gfx700 gfx1030/64
;; lowering per-lane
  s_mov_b64 s[12:13], exec
  v_and_b32 v5, 1, v0
again:
  s_mov_b64 s[14:15], exec
  v_add v4, 1, v4
  v_xor_b32 v5, 1, v5
  v_cmp_ne_u32 vcc, 0, v5
  s_and_b64 exec, exec, vcc
  s_cbranch_execz next
  s_mov_b64 s[16:17], exec
  v_cmp_gt_u32 vcc, v4, v0
  s_and_b64 exec, exec, vcc
  s_andn2_b64 s[16:17], s[16:17], exec
  s_andn2_b64 s[14:15], s[14:15], exec
  s_cbranch_scc0 done
  s_mov_b64 exec, s[16:17]
  v_add v6, 1, v6
next:
  s_mov_b64 exec, s[14:15]
  s_branch again
done:
  s_mov_b64 exec, s[12:13]
;; expect v4 = lane + 1
;; expect v6 = lane / 2
