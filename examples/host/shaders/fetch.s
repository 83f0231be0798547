; The sprite's fetch shader. s[2:3] points at the V#s of two interleaved attributes.
  s_load_dwordx8 s[8:15], s[2:3], 0
  s_waitcnt lgkmcnt(0)
  buffer_load_format_xy v[4:5], v0, s[8:11], 0 idxen   ; the corner
  buffer_load_format_xy v[6:7], v0, s[12:15], 0 idxen  ; its texture coordinates
  s_waitcnt vmcnt(0)
  s_setpc_b64 s[0:1]
