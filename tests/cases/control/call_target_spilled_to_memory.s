; Unoptimised code keeps a callee's address in a VGPR's lanes, and that VGPR in private memory.
;; targets gfx1030/32
;; scratch 16
  s_getpc_b64 s[12:13]
here:
  s_add_u32 s12, s12, callee - here
  s_addc_u32 s13, s13, 0
  v_writelane_b32 v5, s12, 3
  v_writelane_b32 v5, s13, 4
  s_mov_b32 s20, 0
  scratch_store_dword off, v5, s20 offset:8
  v_mov_b32 v5, 0
  s_mov_b64 s[12:13], 0
  scratch_load_dword v6, off, s20 offset:8
  s_waitcnt vmcnt(0)
  v_readlane_b32 s14, v6, 3
  v_readlane_b32 s15, v6, 4
  s_swappc_b64 s[16:17], s[14:15]
  s_branch done
callee:
  v_add_nc_u32 v4, 5, v0
  s_setpc_b64 s[16:17]
done:
;; expect v4 = lane + 5
