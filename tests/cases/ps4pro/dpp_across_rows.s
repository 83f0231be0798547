; gfx8's controls. The broadcasts end the scan that LLVM makes for gfx8.
;; targets ps4pro
  v_mov_b32 v4, 99
  v_mov_b32 v5, 99
  v_mov_b32 v8, 99
  v_mov_b32 v9, 99
  .long 0x7e0802fa, 0xff013000  ; v_mov_b32 v4, v0 wave_shl:1
  .long 0x7e0a02fa, 0xff013800  ; v_mov_b32 v5, v0 wave_shr:1
  .long 0x7e0c02fa, 0xff013400  ; v_mov_b32 v6, v0 wave_rol:1
  .long 0x7e0e02fa, 0xff013c00  ; v_mov_b32 v7, v0 wave_ror:1
  .long 0x7e1002fa, 0xaf014200  ; v_mov_b32 v8, v0 row_bcast:15 row_mask:0xa
  .long 0x7e1202fa, 0xcf014300  ; v_mov_b32 v9, v0 row_bcast:31 row_mask:0xc
  .long 0x7e1402fa, 0xff015300  ; v_mov_b32 v10, v0 row_share:3
;; expect v4 = lane == 63 ? 99 : lane + 1
;; expect v5 = lane == 0 ? 99 : lane - 1
;; expect v6 = (lane + 1) % 64
;; expect v7 = (lane + 63) % 64
;; expect v8 = lane & 16 ? (lane & 48) - 1 : 99
;; expect v9 = lane >= 32 ? 31 : 99
;; expect v10 = lane & 48 | 3
