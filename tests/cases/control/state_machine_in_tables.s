; Two tables with no bounds lie side by side, and each arm picks the next index.
;; targets gfx700 gfx1030/64
.macro switch table
  s_lshl_b32 s14, s20, 2
  s_getpc_b64 s[12:13]
from_\table:
  s_add_u32 s16, s12, \table - from_\table
  s_addc_u32 s17, s13, 0
  s_load_dword s14, s[16:17], s14
  s_waitcnt lgkmcnt(0)
  s_ashr_i32 s15, s14, 31
  s_add_u32 s12, s12, s14
  s_addc_u32 s13, s13, s15
  s_setpc_b64 s[12:13]
.endm
.macro arm digit, next, then
  v_mad_u32_u24 v4, v4, 10, \digit
  s_xor_b32 s20, s8, \next
  s_branch \then
.endm
  s_mov_b32 s20, s8
  s_branch one
early: arm 3, 1, one
one: switch ones
x0: arm 1, 1, two
x1: arm 4, 0, two
x2: arm 6, 0, done
two: switch twos
y0: arm 5, 2, one
y1: arm 2, 2, two
ones: .long x0 - from_ones, x1 - from_ones, x2 - from_ones
twos: .long y0 - from_twos, y1 - from_twos, early - from_twos
done:
;; expect v4 = 123456
