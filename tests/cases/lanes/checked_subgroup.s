; On a host that may leave a subgroup split, the shader counts who meets, and goes on as before.
;; targets gfx700 gfx1030/32
;; threads 128
;; without reconvergence
;; without converged-subgroups
;; without subgroup-barriers
;; lds 512
  s_mov_b32 m0, -1
  v_lshlrev_b32 v4, 2, v0
  ds_write_b32 v4, v0
  v_xor_b32 v4, 124, v4
  ds_read_b32 v5, v4
  s_waitcnt lgkmcnt(0)
  v_readfirstlane_b32 s12, v5
;; expect s12 = wave * wave_size + 31
