; No table: a compare bounds the index of arms that all have one size.
;; targets gfx700
;; groups 4
;; lowering per-lane
  s_cmp_gt_u32 s8, 2
  s_cbranch_scc1 done
  s_lshl_b32 s14, s8, 3
  s_getpc_b64 s[12:13]
here:
  s_add_u32 s14, s14, arms - here
  s_add_u32 s12, s12, s14
  s_addc_u32 s13, s13, 0
  s_setpc_b64 s[12:13]
arms:
.irp value, 5, 6, 7
  v_mov_b32 v4, \value
  s_branch done
.endr
done:
;; expect v4 = [5, 6, 7, 0][group]
