; A coordinate on or beyond the edge of a cube's face reads that face.
;; targets gfx1030/32
;; data 10 + i
  s_lshr_b64 s[16:17], s[4:5], 8
  s_and_b32 s17, s17, 0xff
  s_or_b32 s17, s17, 20 << 20  ; 32_uint, one texel a face
  s_mov_b32 s18, 0x80000000
  s_mov_b32 s19, 0xb0000204
  s_mov_b32 s20, 5
  v_cvt_f32_u32 v20, v0
  v_mul_f32 v20, 0.125, v20
  v_mov_b32 v21, 1.5
  v_mov_b32 v22, 2.0
  image_sample_lz v4, v[20:22], s[16:23], s[24:27] dmask:0x1 dim:SQ_RSRC_IMG_CUBE
  s_waitcnt vmcnt(0)
;; expect v4 = 12
