;; targets gfx700
;; refused needs a trap handler or a debugger
  s_rfe_b64 s[0:1]
