; An axis that the image lacks has size 1 if the instruction has it, and else 0. Layers count only
; for an instruction that has a third coordinate.
;; targets gfx1030/32
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 20 << 20 | 3 << 30  ; 32_uint, 4 wide
  s_mov_b32 s18, 0x80004000  ; 2 high
  s_mov_b32 s19, 0x90000204  ; 2D
  image_get_resinfo v[4:7], v30, s[16:23] dmask:0xf dim:SQ_RSRC_IMG_2D
  image_get_resinfo v8, v30, s[16:23] dmask:0x4 dim:SQ_RSRC_IMG_3D
  s_mov_b32 s19, 0x80000204  ; 1D
  image_get_resinfo v[9:10], v30, s[16:23] dmask:0x6 dim:SQ_RSRC_IMG_1D
  s_mov_b32 s19, 0xd0000204  ; A 2D array
  s_mov_b32 s20, 2
  image_get_resinfo v11, v30, s[16:23] dmask:0x4 dim:SQ_RSRC_IMG_2D_ARRAY
  image_get_resinfo v12, v30, s[16:23] dmask:0x4 dim:SQ_RSRC_IMG_2D
  s_waitcnt vmcnt(0)
;; expect v4 = 4
;; expect v5 = 2
;; expect v6 = 0
;; expect v7 = 1
;; expect v8 = 1
;; expect v9 = 0
;; expect v10 = 0
;; expect v11 = 3
;; expect v12 = 0
