; A compute shader in a .sb file, with a usage slot and an OrbShdr footer.
  .ascii "Shdr"
  .short 7, 2
  .byte 4, (code - header) / 4, 0, 1
  .long 0
header:
  .long 52
  .short 0, 3
  .long code - header, 0, 0, 0x88, 8, 4, 1
code:
  .long 0xbeeb03ff, 2
  s_nop 0
  s_endpgm
  .byte 0x12, 0, 2, 0
  .long 0
  .ascii "OrbShdr"
  .byte 7
  .long 16 << 8 | 4 << 2
  .byte 1, 1, 0, 0
  .quad 0x1122334455667788
  .long 0
