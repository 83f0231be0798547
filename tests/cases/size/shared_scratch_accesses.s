; A routine that touches scratch memory is told which slot of the invocation it is called for.
;; targets gfx1030/32 gfx1030/64
;; size compact
;; scratch 64
  v_and_b32 v4, 7, v0
  v_mov_b32 v6, v0
  v_add v7, 100, v0
  scratch_store_dwordx2 v4, v[6:7], off
  v_add v5, 20, v4
  v_add v7, 100, v7
  scratch_store_dwordx2 v5, v[6:7], off
  scratch_load_dwordx4 v[8:11], v4, off
  scratch_load_dwordx4 v[12:15], v5, off
;; expect v8 = lane
;; expect v9 = lane + 100
;; expect v13 = lane + 200
