; The callee's address goes through a buffer, and the callee ends in a tail call through another.
;; targets gfx700 gfx1030/32
;; groups 2
.macro address pair, low, high, label
  s_getpc_b64 \pair
1:
  s_add_u32 \low, \low, \label - 1b
  s_addc_u32 \high, \high, 0
.endm
.macro through_memory
  s_lshl_b32 s20, s8, 3
  v_mov_b32 v6, s12
  v_mov_b32 v7, s13
  buffer_store_dwordx2 v[6:7], off, s[4:7], s20
  s_waitcnt vmcnt(0)
  buffer_load_dwordx2 v[8:9], off, s[4:7], s20 glc
  s_waitcnt vmcnt(0)
  v_readfirstlane_b32 s12, v8
  v_readfirstlane_b32 s13, v9
  buffer_store_dwordx2 v[10:11], off, s[4:7], s20
.endm
  address s[12:13], s12, s13, choose
  through_memory
  s_swappc_b64 s[30:31], s[12:13]
  v_add v4, 50, v4
  s_branch done
choose:
  address s[12:13], s12, s13, first
  address s[14:15], s14, s15, second
  s_cmp_eq_u32 s8, 0
  s_cselect_b64 s[12:13], s[12:13], s[14:15]
  through_memory
  s_setpc_b64 s[12:13]
first:
  v_mov_b32 v4, 1
  s_setpc_b64 s[30:31]
second:
  v_mov_b32 v4, 2
  s_setpc_b64 s[30:31]
done:
;; expect v4 = 51 + group
