;; targets gfx700
  s_getpc_b64 s[12:13]
here:
  s_add_u32 s12, s12, table - here
  s_addc_u32 s13, s13, 0
  s_load_dword s16, s[12:13], 2
  s_mov_b32 s14, 16
  s_mov_b32 s15, s7
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v4, v4, s[12:15], 0 offen
  s_branch done
table:
  .long 11, 22, 33, 0xffffffff
done:
;; expect s16 = 33
;; expect v4 = lane < 4 ? [11, 22, 33, -1][lane] : 0
