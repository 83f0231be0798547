; ACO's long jump parks SCC in the address's lowest bit, and leaves the high half alone.
;; targets gfx1030/64
;; groups 2
  s_cmp_eq_u32 s8, 1
  s_getpc_b64 s[12:13]
here:
  s_addc_u32 s12, s12, far - here
  s_bitcmp1_b32 s12, 0
  s_bitset0_b32 s12, 0
  s_setpc_b64 s[12:13]
  v_mov_b32 v5, 1
far:
  s_cselect_b32 s14, 7, 3
;; expect s14 = [3, 7][group]
;; expect v5 = 0
