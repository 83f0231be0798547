; ACO puts a V# in s104, s105 and VCC, which LLVM's assembler has no name for.
;; targets gfx1030/32 gfx1030/64
;; data i + 7
  s_mov_b64 s[104:105], s[4:5]
  s_mov_b32 vcc_lo, s6
  s_mov_b32 vcc_hi, s7
  .long 0xf4200334, 0xfa000008  ; s_buffer_load_dword s12, s[104:107], 8
;; expect s12 = 9
