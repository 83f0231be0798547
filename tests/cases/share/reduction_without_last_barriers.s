; Once one wave is left, the sum goes on in lock-step.
;; targets gfx700 gfx1030/64
;; threads 256
;; lds 1024
.macro halve count
  v_cmp_gt_u32 vcc, \count, v0
  s_and_b64 exec, exec, vcc
  ds_read_b32 v6, v4 offset:4 * \count
  v_add v5, v5, v6
  ds_write_b32 v4, v5
.endm
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  v_mov_b32 v5, v0
  ds_write_b32 v4, v5
  s_barrier
  halve 128
  s_barrier
  halve 64
  s_cbranch_execz 1f
.irp count, 32, 16, 8, 4, 2, 1
  halve \count
.endr
1:
  s_mov_b64 exec, -1
  s_barrier
  ds_read_b32 v7, v9
;; expect v7 = 255 * 256 / 2
