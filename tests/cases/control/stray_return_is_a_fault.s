; The return address is changed by data, to a place that nothing else leads to.
;; targets gfx1030/32
;; data 4
;; refused not among its known targets
  s_branch start
  .p2align 3
start:
  s_nop 0
  s_call_b64 s[30:31], callee
  v_mov_b32 v4, 1
  s_branch done
callee:
  s_buffer_load_dword s12, s[4:7], 0
  s_waitcnt lgkmcnt(0)
  s_xor_b32 s30, s30, s12
  s_setpc_b64 s[30:31]
done:
;; expect v4 = 0
