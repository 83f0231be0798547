;; targets gfx700
;; refused needs a trap handler or a debugger
  s_sendmsghalt 1
