; A bounded index picks a distance from a table that follows the code.
;; targets gfx1013/64
;; groups 4
  s_min_u32 s14, s8, 2
  s_lshl_b32 s14, s14, 2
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
second:
  v_add v4, 1, v4
  s_branch done
third:
  v_mov_b32 v4, v0
  s_branch done
table:
  .long third - here, first - here, second - here
done:
;; expect v4 = [lane, 11, 1, 1][group]
