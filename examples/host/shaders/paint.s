; Pixel: a tinted texture. s[0:1] points at a material, and s2 is for interpolation.
  s_mov_b64 s[20:21], exec
  s_wqm_b64 exec, exec
  s_mov_b32 m0, s2
  s_load_dwordx16 s[4:19], s[0:1], 0  ; T#, S#, tint
  v_interp_p1_f32 v2, v0, attr0.x
  v_interp_p2_f32 v2, v1, attr0.x
  v_interp_p1_f32 v3, v0, attr0.y
  v_interp_p2_f32 v3, v1, attr0.y
  s_waitcnt lgkmcnt(0)
  image_sample v[0:3], v[2:3], s[4:11], s[12:15] dmask:0xf
  s_mov_b64 exec, s[20:21]
  s_waitcnt vmcnt(0)
  v_mul_f32 v0, s16, v0
  v_mul_f32 v1, s17, v1
  v_mul_f32 v2, s18, v2
  v_mul_f32 v3, s19, v3
  v_cvt_pkrtz_f16_f32 v0, v0, v1
  v_cvt_pkrtz_f16_f32 v1, v2, v3
  exp mrt0 v0, v0, v1, v1 done compr vm
  s_endpgm
