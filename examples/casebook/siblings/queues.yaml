scheduler:
  preemption: true

root:
  fair_share_timeout: 5s
  queues:
    q1: {}
    q2:
      queues:
        a: {}
        b: {}
