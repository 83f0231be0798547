; A callee's spilled return address is replaced in group 1 alone, where EXEC lets the store through.
;; targets gfx1030/32
;; groups 2
;; scratch 16
  s_getpc_b64 s[12:13]
here:
  s_add_u32 s12, s12, elsewhere - here
  s_addc_u32 s13, s13, 0
  s_call_b64 s[30:31], callee
  v_mov_b32 v4, 1
  s_branch done
elsewhere:
  v_mov_b32 v4, 2
  s_branch done
callee:
  v_writelane_b32 v5, s30, 0
  v_writelane_b32 v5, s31, 1
  v_writelane_b32 v6, s12, 0
  v_writelane_b32 v6, s13, 1
  scratch_store_dword off, v5, s20 offset:4
  v_cmpx_eq_u32 s8, 1
  scratch_store_dword off, v6, s20 offset:4
  s_mov_b32 exec_lo, -1
  scratch_load_dword v7, off, s20 offset:4
  s_waitcnt vmcnt(0)
  v_readlane_b32 s30, v7, 0
  v_readlane_b32 s31, v7, 1
  s_setpc_b64 s[30:31]
done:
;; expect v4 = 1 + group
