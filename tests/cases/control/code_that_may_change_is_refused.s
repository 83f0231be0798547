;; targets gfx700
;; refused its own code
  buffer_store_dword v4, off, s[4:7], 0
  s_waitcnt vmcnt(0)
  s_icache_inv
