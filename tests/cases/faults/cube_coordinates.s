;; targets gfx700
  v_cubesc_f32 v4, 0.5, 1.0, -2.0
  v_cubetc_f32 v5, 0.5, 1.0, -2.0
  v_cubeid_f32 v6, 0.5, 1.0, -2.0
  v_cubema_f32 v7, 0.5, 1.0, -2.0
  v_rcp_f32_e64 v7, |v7|
  v_madak_f32 v4, v4, v7, 0x3fc00000
  v_madak_f32 v5, v5, v7, 0x3fc00000
  v_add_f32 v6, 0x41800000, v6
;; expect v4 = 1.375
;; expect v5 = 1.25
;; expect v6 = 21.0
