;; targets gfx1030/32
;; lowering per-lane
  v_mov_b32 v4, v0
  s_nop 3
  s_sleep 1
  s_setprio 2
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_waitcnt_vscnt null, 0
  s_waitcnt_depctr 0xffe3
  s_inst_prefetch 1
  s_clause 1
  s_icache_inv
  s_dcache_inv
  buffer_gl0_inv
  s_sendmsg sendmsg(MSG_INTERRUPT)
  v_nop
;; expect v4 = lane
