goals:
  - queue: adhoc
    p95_wait: 1m
