; How LLVM branches on a condition that it has computed in the vector unit, or kept as a mask.
;; targets gfx700
;; groups 3
;; lowering per-lane
  v_mov_b32 v4, s8
  v_cmp_eq_u32 vcc, 1, v4
  s_and_b64 vcc, exec, vcc
  s_cbranch_vccz 1f
  s_mov_b32 s14, 5
1:
  s_cmp_eq_u32 s8, 2
  s_cselect_b64 s[12:13], -1, 0
  s_and_b64 vcc, exec, s[12:13]
  s_cbranch_vccnz 1f
  s_add_u32 s14, s14, 10
1:
;; expect s14 = [10, 15, 0][group]
