scheduler:
  preemption: true
  preemption_utilization_threshold: 0.8

root:
  fair_share_timeout: 5s
  queues:
    a: {}
    b: {}
