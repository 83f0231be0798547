; Many hosts allow only 64 threads along z.
;; targets gfx700
;; threads 2 1 96
;; expect v0 = thread % 2
;; expect v2 = thread / 2
