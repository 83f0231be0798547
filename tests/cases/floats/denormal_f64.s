; The default MODE keeps f64 denormals, whatever the host does by itself.
;; targets gfx700
;; data [0x123, 0][i]
  buffer_load_dwordx2 v[4:5], off, s[4:7], 0
  v_add_f64 v[6:7], v[4:5], v[4:5]
;; expect v6 = 0x246
