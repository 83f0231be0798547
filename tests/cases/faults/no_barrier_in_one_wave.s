; The lanes of a wave share LDS without a barrier: plainly, in a loop, and under a partial EXEC.
;; targets gfx700 gfx1030/64
;; lds 256
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  v_xor_b32 v5, 0xfc, v4
  ds_write_b32 v4, v0
  ds_read_b32 v6, v5
;; expect v6 = 63 - lane

  v_mov_b32 v7, v0
1:
  ds_write_b32 v4, v7
  ds_read_b32 v7, v5
  v_add v7, 1, v7
  s_add_u32 s12, s12, 1
  s_cmp_lt_u32 s12, 3
  s_cbranch_scc1 1b
;; expect v7 = 66 - lane

  v_cmp_lt_u32 vcc, 19, v0
  s_and_saveexec_b64 s[14:15], vcc
  s_cbranch_execz 1f
  ds_write_b32 v4, v4
  ds_read_b32 v8, v5
1:
;; expect v8 = lane <= 19 ? 0 : 63 - lane > 19 ? 4 * (63 - lane) : 65 - lane
