; Each loop seems to keep EXEC until the one before it is known not to. When the lifter stops
; guessing about masks, it must still know MODE.
;; targets gfx700 gfx1030/64
  s_mov_b64 s[14:15], exec
  v_cmp_gt_u32 s[16:17], 20, v0
.rept 12
  s_mov_b32 s12, 0
0:
  v_add_f32 v4, 1.0, v4
  s_mov_b64 s[18:19], exec
  s_mov_b64 exec, s[16:17]
  s_add_u32 s12, s12, 1
  s_cmp_lt_u32 s12, 2
  s_cbranch_scc1 0b
  s_mov_b64 s[16:17], s[18:19]
  s_mov_b64 exec, s[14:15]
.endr
;; expect v4 = [12.0, 24.0][lane < 20]
