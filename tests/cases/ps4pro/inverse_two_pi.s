; The PS4 Pro has inline constant 248, which is 1 / (2 pi) in the operand's format.
;; targets ps4pro
  .long 0xcc104004, 0x1801e4f8  ; v_pk_mul_f16 v4, 0.15915494, 1.0
  .long 0x7e0a02f8              ; v_mov_b32 v5, 0.15915494
  .long 0x640c0cf8              ; v_add_f16 v6, 0.15915494, v6
  .long 0xbe8c04f8              ; s_mov_b64 s[12:13], 0.15915494
;; expect v4 = 0x3118
;; expect v5 = 0x3e22f983
;; expect v6 = 0x3118
;; expect s13 = 0x3fc45f30
