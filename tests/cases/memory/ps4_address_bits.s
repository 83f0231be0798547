; A PS4's addresses have 40 bits, in V#s and in pointers.
;; targets ps4 ps4pro
;; data 100 + i
  s_mov_b64 s[12:13], s[4:5]
  s_or_b32 s13, s13, 0x7300
  s_mov_b64 s[14:15], s[6:7]
  s_mov_b64 s[16:17], s[12:13]
  s_add_u32 s18, s14, s8
  s_mov_b32 s19, s15
  s_load_dword s20, s[12:13], 1
  s_load_dword s21, s[12:13], s8
  s_buffer_load_dword s22, s[12:15], 2
  s_buffer_load_dword s23, s[16:19], 3
  buffer_load_dword v8, off, s[12:15], 0 offset:16
  buffer_load_dword v9, off, s[16:19], 0 offset:20
  v_mov_b32 v4, 24
  v_mov_b32 v5, 0x100
  buffer_load_dword v10, v[4:5], s[12:15], 0 addr64
  v_add v4, s4, v4
  flat_load_dword v11, v[4:5]
;; expect s20 = 101
;; expect s21 = 100
;; expect s22 = 102
;; expect s23 = 103
;; expect v8 = 104
;; expect v9 = 105
;; expect v10 = 106
;; expect v11 = 106
