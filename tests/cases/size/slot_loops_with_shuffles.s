; Loops over slots, between which lanes exchange values, in a wave that is not full.
;; targets gfx1030/32 gfx1030/64
;; size compact
;; threads 77
;; data i * i
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v5, v4, s[4:7], 0 offen
  .rept 3
  v_mul_u32_u24 v6, 20, v5
  ds_bpermute_b32 v7, v6, v5
  v_xor_b32 v5, v7, v0
  v_mad_u32_u24 v5, v5, 3, v7
  v_readfirstlane_b32 s12, v5
  v_add v5, s12, v5
  .endr
  buffer_store_dword v5, v4, s[4:7], 0 offen
;; observe v5 v7 s12
