; A search that ends by a lane's break, or by a scalar count with code of its own.
;; targets gfx700 gfx1030/64
;; threads 128
;; lowering per-lane
  v_and_b32 v4, 7, v0
  s_mov_b64 s[12:13], exec
  s_mov_b32 s14, 5
again:
  s_sub_u32 s14, s14, 1
  s_cmp_gt_i32 s14, 0
  s_cbranch_scc1 look
  v_mov_b32 v5, 99
  s_branch done
look:
  v_cmp_eq_u32 vcc, s14, v4
  s_and_saveexec_b64 s[16:17], vcc
  v_mov_b32 v5, s14
  s_andn2_b64 s[16:17], s[16:17], exec
  s_cbranch_scc0 done
  s_mov_b64 exec, s[16:17]
  s_branch again
done:
  s_mov_b64 exec, s[12:13]
;; expect v5 = [99, 1, 2, 3, 4, 99, 99, 99][thread]
