; Compute: moves each fish by its own speed and by the current where it is.
; s[0:3] is the V# of the placements, s[4:5] points at 128 by 128 currents, and s6 is the workgroup.
  s_lshl_b32 s6, s6, 6
  v_add_i32 v0, vcc, s6, v0
  buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 idxen  ; x, y, half width, half height
  s_waitcnt vmcnt(0)

; No descriptor says which currents are read, so the emulator learns that from page faults.
  v_mul_f32 v1, 128.0, v4
  v_mul_f32 v2, 128.0, v5
  v_cvt_u32_f32 v1, v1
  v_cvt_u32_f32 v2, v2
  v_lshlrev_b32 v2, 7, v2
  v_or_b32 v1, v1, v2
  v_lshlrev_b32 v1, 3, v1
  v_add_i32 v2, vcc, s4, v1
  v_mov_b32 v3, s5
  v_addc_u32 v3, vcc, 0, v3, vcc
  flat_load_dwordx2 v[2:3], v[2:3]
  s_waitcnt vmcnt(0) lgkmcnt(0)

  v_mac_f32 v2, 0.125, v6  ; A fish that faces left has a negative width.
  v_add_f32 v4, v4, v2
  v_add_f32 v5, v5, v3
  v_fract_f32 v4, v4
  v_fract_f32 v5, v5
  buffer_store_dwordx2 v[4:5], v0, s[0:3], 0 idxen
  s_endpgm
