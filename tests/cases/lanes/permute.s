; On gfx10 both stay within 32 lanes. Lane 3 is off; of two senders, the higher wins.
;; targets gfx1030/64 gfx1013/32
  v_add v9, 100, v0
  v_lshlrev_b32 v6, 2, v0
  v_and_b32 v7, ~4, v6
  v_cmpx_ne_u32 3, v0
  ds_bpermute_b32 v4, v6, v9 offset:8
  ds_permute_b32 v5, v7, v9
;; expect v4 = lane == 1 || lane == 3 ? 0 : 100 + lane / 32 * 32 + (lane + 2) % 32
;; expect v5 = lane % 2 == 1 ? 0 : lane == 2 ? 102 : 101 + lane
