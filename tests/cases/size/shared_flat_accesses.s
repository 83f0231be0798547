; Misaligned accesses through the page table, each made by one routine.
;; targets gfx700 gfx1030/64
;; size compact
;; data i * 0x01010101 + 0x03020100
  v_mul_u32_u24 v4, 13, v0
  v_add v4, s4, v4
  v_mov_b32 v5, s5
  flat_load_dwordx2 v[6:7], v[4:5]
  v_add v4, 5, v4
  flat_load_dwordx2 v[8:9], v[4:5]
  s_movk_i32 s12, 1024
  v_add v4, s12, v4
  flat_store_dword v[4:5], v6
  v_add v4, 4, v4
  flat_store_dword v[4:5], v9
;; observe v6 v7 v8 v9
