; One flat instruction reaches memory, LDS or scratch, as each lane's pointer says.
;; targets gfx1030/32
;; lds 256
;; scratch 128
  s_mov_b64 s[12:13], src_shared_base
  s_mov_b64 s[14:15], src_private_base
  v_lshlrev_b32 v6, 2, v0
  ds_write_b32 v6, v7
  scratch_store_dword v6, v7, off
  v_add v4, s4, v6
  v_cmp_lt_u32 vcc_lo, 9, v0
  v_cndmask_b32 v4, v4, v6, vcc_lo
  v_cndmask_b32_e64 v5, 0, s13, vcc_lo
  v_cmp_lt_u32 vcc_lo, 19, v0
  v_cndmask_b32_e64 v5, v5, s15, vcc_lo
  flat_store_dword v[4:5], v0
  flat_atomic_add v8, v[4:5], v0 glc
  flat_load_dword v9, v[4:5]
  ds_read_b32 v10, v6
  scratch_load_dword v11, v6, off
;; expect v8 = lane
;; expect v9 = 2 * lane
;; expect v10 = lane >= 10 && lane < 20 ? 2 * lane : 0
;; expect v11 = lane >= 20 ? 2 * lane : 0
;; expect data = i < 10 ? 2 * i : 0
