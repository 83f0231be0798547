; LS: leaves a frond's one control point in LDS. s[0:3] is the V# of the fronds.
  buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 idxen  ; x, height, width, phase
  s_mov_b32 m0, -1
  v_lshlrev_b32 v1, 4, v1
  s_waitcnt vmcnt(0)
  ds_write_b128 v1, v[4:7]
  s_endpgm
