; Neighbouring lanes write bytes of one dword, on a host that can only store whole ones.
;; targets gfx700 gfx1030/64
;; data i < 256 ? 0x03020100 + 0x04040404 * (i % 64) : 0xeeeeeeee
;; threads 16
;; without storage8
;; without storage16
;; without int64
  v_mad_u32_u24 v4, v0, 9, s4
  flat_load_dwordx2 v[8:9], v[4:5]
  flat_load_ushort v10, v[4:5]
  s_movk_i32 s20, 0x400
  v_add v4, s20, v4
  s_waitcnt vmcnt(0)
  flat_store_dwordx2 v[4:5], v[8:9]
;; expect v8 = 0x03020100 + 0x01010101 * 9 * lane
;; expect v9 = 0x07060504 + 0x01010101 * 9 * lane
;; expect v10 = 0x0100 + 0x0101 * 9 * lane
;; expect data = i >= 292 ? 0xeeeeeeee : (0x03020100 + 0x04040404 * (i % 64)) & ~(i < 256 ? 0 : [0, 0, 0xff, 0, 0xff00, 0, 0xff0000, 0, 0xff000000][i - 256]) | (i < 256 ? 0 : [0, 0, 0xee, 0, 0xee00, 0, 0xee0000, 0, 0xee000000][i - 256])
