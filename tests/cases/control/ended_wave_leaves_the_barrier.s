; The middle wave ends first. The others still meet, and see what it wrote.
;; targets gfx700 gfx1030/64
;; threads 192
;; lds 768
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  ds_write_b32 v4, v0
  v_lshrrev_b32 v5, 6, v0
  v_cmp_ne_u32 vcc, 1, v5
  s_and_b64 exec, exec, vcc
  s_cbranch_execnz 1f
  s_endpgm
1:
  s_barrier
  s_movk_i32 s12, 4 * 191
  v_sub v4, s12, v4
  ds_read_b32 v6, v4
  v_and_b32 v4, 0xfc, v4
  ds_read_b32 v7, v4 offset:256
;; expect v6 = wave == 1 ? unwritten : 191 - thread
;; expect v7 = wave == 1 ? unwritten : 127 - lane
