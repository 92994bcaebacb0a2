scheduler:
  preemption: true
  am_preemption: false

root:
  fair_share_timeout: 5s
  queues:
    prod:
      weight: 3
    batch:
      max_am_share: -1
