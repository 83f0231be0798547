; An INVALID format unbinds a V# for untyped accesses too, unless it adds the lane's number. Scalar
; loads ignore the format. The group's id hides the second V# from resolve.
;; targets gfx700 gfx1030/32
;; data 7
  s_mov_b64 s[12:13], s[4:5]
  s_mov_b32 s14, 64
  s_and_b32 s15, s7, 0xfff80fff
  s_mov_b64 s[16:17], s[12:13]
  s_add_u32 s18, s14, s8
  s_mov_b32 s19, s15
  v_mov_b32 v6, 1
  v_mov_b32 v7, 1
  buffer_load_dword v4, off, s[12:15], 0
  buffer_load_dword v5, off, s[16:19], 0
  buffer_store_dword v0, off, s[12:15], 0
  buffer_store_dword v0, off, s[16:19], 0
  buffer_atomic_add v6, off, s[12:15], 0 glc
  buffer_atomic_add v7, off, s[16:19], 0 glc
  s_buffer_load_dword s20, s[12:15], 0
  s_buffer_load_dword s21, s[16:19], 0
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_bitset1_b32 s15, 23
  s_bitset1_b32 s19, 23
  buffer_load_dword v8, off, s[12:15], 0
  buffer_load_dword v9, off, s[16:19], 0
;; expect v4 = 0
;; expect v5 = 0
;; expect v6 = 0
;; expect v7 = 0
;; expect s20 = 7
;; expect s21 = 7
;; expect v8 = 7
;; expect v9 = 7
;; expect data = 7
