;; targets gfx700
  s_mov_b32 s13, 0x100
  s_and_b64 s[14:15], s[12:13], -1
  v_mov_b32 v4, src_scc
;; expect v4 = 1
