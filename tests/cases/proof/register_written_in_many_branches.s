; More writes under different masks than a register keeps layers for.
;; targets gfx700 gfx1030/64
;; lowering per-lane
  v_mov_b32 v4, 0
  .set limit, 60
  .rept 14
  v_cmp_gt_u32 vcc, limit, v0
  s_and_saveexec_b64 s[12:13], vcc
  s_cbranch_execz 1f
  v_mov_b32 v4, limit
1:
  s_or_b64 exec, exec, s[12:13]
  .set limit, limit - 4
  .endr
;; expect v4 = (lane < 8) * 8 + (lane >= 8) * (lane < 60) * (lane / 4 * 4 + 4)
