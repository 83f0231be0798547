; Every form, on a source that is bit 0 of the lane and an EXEC that is bit 1. Each sets one bit of
; v4 in the lanes that it leaves on, and of v5 in the lanes of its destination.
;; targets gfx1030/64
.macro try op, bit
  s_mov_b64 exec, vcc
  \op s[14:15], s[12:13]
  v_or_b32 v4, 1 << \bit, v4
  s_mov_b64 exec, s[14:15]
  v_or_b32 v5, 1 << \bit, v5
.endm
  v_and_b32 v6, 1, v0
  v_cmp_ne_u32 s[12:13], 0, v6
  v_and_b32 v6, 2, v0
  v_cmp_ne_u32 vcc, 0, v6
  try s_and_saveexec_b64, 0
  try s_or_saveexec_b64, 1
  try s_xor_saveexec_b64, 2
  try s_nand_saveexec_b64, 3
  try s_nor_saveexec_b64, 4
  try s_xnor_saveexec_b64, 5
  try s_andn1_saveexec_b64, 6
  try s_andn2_saveexec_b64, 7
  try s_orn1_saveexec_b64, 8
  try s_orn2_saveexec_b64, 9
  try s_andn1_wrexec_b64, 10
  try s_andn2_wrexec_b64, 11
;; expect v4 = [0x338, 0xa8e, 0x54e, 0x323][lane]
;; expect v5 = [0x000, 0x800, 0x7ff, 0x3ff][lane]
