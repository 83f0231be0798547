; Constants at an offset known only on the GPU are a uniform buffer, whose end still holds.
;; targets gfx700 gfx1030/32
;; groups 4
;; data i + 1
  s_mul_i32 s16, s8, 2044
  s_cmp_eq_u32 s8, 3
  s_cselect_b32 s16, 0x10000, s16
  s_buffer_load_dwordx4 s[12:15], s[4:7], s16
;; expect s12 = [1, 512, 1023, 0][group]
;; expect s13 = [2, 513, 1024, 0][group]
;; expect s14 = [3, 514, 0, 0][group]
