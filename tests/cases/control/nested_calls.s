; One function is called twice, once from another and under a divergent branch.
;; targets gfx700
;; lowering per-lane
.macro call function, link
  s_getpc_b64 s[12:13]
1:
  s_add_u32 s12, s12, \function - 1b
  s_addc_u32 s13, s13, 0
  s_swappc_b64 \link, s[12:13]
.endm
  v_mov_b32 v4, v0
  call double, s[16:17]
  v_cmp_lt_u32 vcc, 20, v0
  s_and_saveexec_b64 s[14:15], vcc
  s_cbranch_execz done
  call increment_and_double, s[18:19]
  s_branch done
increment_and_double:
  v_add v4, 1, v4
  call double, s[16:17]
  s_setpc_b64 s[18:19]
double:
  v_add v4, v4, v4
  s_setpc_b64 s[16:17]
done:
;; expect v4 = lane > 20 ? 4 * lane + 2 : 2 * lane
