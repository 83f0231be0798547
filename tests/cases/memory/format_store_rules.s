; A store truncates to a half, takes a scaled format for the normalised one, and rounds a tie away
; from zero. With two components and the selects XYZW, it writes x and w.
;; targets gfx1013/64 gfx1030/32
;; threads 1
;; data i == 8 ? 0x3f803fff : 0
  v_mov_b32 v4, 0x3f803fff
  v_mov_b32 v5, -1e10
  tbuffer_store_format_xy v[4:5], off, s[4:7], 0 format:[BUF_FMT_16_16_FLOAT]
  v_mov_b32 v4, 1.0
  tbuffer_store_format_x v4, off, s[4:7], 0 format:[BUF_FMT_8_USCALED] offset:4
  v_mov_b32 v4, -0.5
  tbuffer_store_format_x v4, off, s[4:7], 0 format:[BUF_FMT_10_10_10_2_SNORM] offset:8
  v_mov_b32 v4, 1
  v_mov_b32 v5, 2
  v_mov_b32 v6, 3
  v_mov_b32 v7, 4
  s_mov_b64 s[12:13], s[4:5]
  s_mov_b32 s14, s6
  s_mov_b32 s15, 0x31012fac  ; 8_8_UINT, XYZW
  buffer_store_format_xyzw v[4:7], off, s[12:15], 0 offset:12
  s_mov_b32 s15, 0x3101222c  ; XY01
  buffer_store_format_xyzw v[4:7], off, s[12:15], 0 offset:16
  s_mov_b32 s15, 0x31012225  ; YX01
  buffer_store_format_xyzw v[4:7], off, s[12:15], 0 offset:20
  tbuffer_load_format_d16_x v8, off, s[4:7], 0 format:[BUF_FMT_32_FLOAT] offset:32
;; expect v8 = 0x3c01
;; expect data = i > 8 ? 0 : [0xfbff3c01, 255, 3, 0x401, 0x201, 0x102, 0, 0, 0x3f803fff][i]
