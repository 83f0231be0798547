; A switch in a called function. It has no default arm, so nothing bounds the index in the code.
;; targets gfx1013/64
;; groups 3
  s_getpc_b64 s[20:21]
from:
  s_add_u32 s20, s20, callee - from
  s_addc_u32 s21, s21, 0
  s_swappc_b64 s[30:31], s[20:21]
  s_branch done
callee:
  s_lshl_b32 s14, s8, 2
  s_getpc_b64 s[12:13]
here:
  s_add_u32 s16, s12, table - here
  s_addc_u32 s17, s13, 0
  s_load_dword s14, s[16:17], s14
  s_waitcnt lgkmcnt(0)
  s_add_u32 s12, s12, s14
  s_addc_u32 s13, s13, 0
  s_setpc_b64 s[12:13]
first:
  v_mov_b32 v4, 10
  s_setpc_b64 s[30:31]
second:
  v_mov_b32 v4, 20
  s_setpc_b64 s[30:31]
third:
  v_mov_b32 v4, 30
  s_setpc_b64 s[30:31]
table:
  .long first - here, second - here, third - here
done:
;; expect v4 = [10, 20, 30][group]
