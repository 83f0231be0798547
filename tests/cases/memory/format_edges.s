; Infinities, NaNs, ties and overflow in formatted stores, read back as plain dwords.
;; targets gfx1030/32
;; threads 8
;; data i < 8 ? [0x7f800000, 0xff800000, 0x7fc00000, 1.0078125, 1.0234375, 70000.0, 0.5, 0x35800000][i] : 0
  v_lshlrev_b32 v4, 2, v0
  buffer_load_dword v5, v4, s[4:7], 0 offen
  s_waitcnt vmcnt(0)
  tbuffer_store_format_x v5, v4, s[4:7], 0 format:[BUF_FMT_10_11_11_FLOAT] offen offset:32
  tbuffer_store_format_x v5, v4, s[4:7], 0 format:[BUF_FMT_8_8_8_8_UNORM] offen offset:64
  tbuffer_store_format_x v5, v4, s[4:7], 0 format:[BUF_FMT_8_8_8_8_SNORM] offen offset:96
  s_waitcnt_vscnt null, 0
  tbuffer_load_format_x v8, v4, s[4:7], 0 format:[BUF_FMT_10_11_11_FLOAT] offen offset:32
  tbuffer_load_format_d16_x v9, v4, s[4:7], 0 format:[BUF_FMT_8_8_8_8_UNORM] offen offset:64
  s_waitcnt vmcnt(0)
  v_and_b32 v8, 0xffc00000, v8
;; expect v8 = [0x7f800000, 0, 0x7fc00000, 1.0, 1.0, 0x47400000, 0.5, 0x35800000][lane]
;; expect v9 = [0x3c00, 0, 0, 0x3c00, 0x3c00, 0x3c00, 0x3804, 0][lane]
;; expect data = i >= 32 ? 0 : [0x7f800000, 0xff800000, 0x7fc00000, 1.0078125, 1.0234375, 70000.0, 0.5, 0x35800000, 0x7c0, 0, 0x7e0, 0x3c0, 0x3c1, 0x7bf, 0x380, 1, 255, 0, 0, 255, 255, 255, 128, 0, 127, 0x81, 0, 127, 127, 127, 64, 0][i]
