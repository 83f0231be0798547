; Vertex: one corner of a sprite. s[0:3] is for the fetch shader, and s[4:5] points at a placement.
; A fish's is on the GPU when it is drawn, and the backdrop's is not.
  s_swappc_b64 s[0:1], s[0:1]
  s_load_dwordx4 s[8:11], s[4:5], 0  ; x, y, half width, half height
  s_waitcnt lgkmcnt(0)

; The world runs from 0 to 1, and is a little larger than the screen.
  v_mov_b32 v0, -1.25
  v_mov_b32 v1, -1.25
  v_mov_b32 v2, 2.5
  v_mac_f32 v0, s8, v2
  v_mac_f32 v1, s9, v2
  v_mac_f32 v0, s10, v4
  v_mac_f32 v1, s11, v5

; Adding 12288 rounds to 1/1024. Rasterisers snap more finely, and so all agree on these corners.
  v_add_f32 v0, 12288.0, v0
  v_add_f32 v1, 12288.0, v1
  v_add_f32 v0, -12288.0, v0
  v_add_f32 v1, -12288.0, v1

  v_mov_b32 v2, 0
  v_mov_b32 v3, 1.0
  exp pos0 v0, v1, v2, v3 done
  exp param0 v6, v7, v2, v2
  s_endpgm
