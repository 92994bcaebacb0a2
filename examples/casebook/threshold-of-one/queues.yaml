scheduler:
  preemption: true
  preemption_utilization_threshold: 1.0

root:
  fair_share_timeout: 5s
  queues:
    a: {}
    b: {}
