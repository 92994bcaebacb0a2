scheduler:
  preemption: true

root:
  fair_share_timeout: 5s
  fair_share_threshold: 1
  queues:
    q1: {}
    q2:
      queues:
        a: {}
        b: {}
