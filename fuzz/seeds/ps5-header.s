; A pixel shader's PS5 header, then its code.
start:
  .ascii "1234"
  .long 0x18
  .quad 0, 0, context - ., shader - ., 0, 0, 0
  .long code - start, 4, 0, 0, 2
  .short 0, 1, 0
  .byte 1, 2, 1, 0, 0, 0
context:
  .long 0x1b6, 0x8002, 0x1b3, 2
shader:
  .long 0xb, 4
code:
  s_endpgm
