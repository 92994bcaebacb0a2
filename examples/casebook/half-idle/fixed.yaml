scheduler:
  preemption: true
  preemption_utilization_threshold: 0.3

root:
  fair_share_threshold: 1
  fair_share_timeout: 5s
  queues:
    team:
      max: 4 GiB
      queues:
        a: {}
        b: {}
    idle: {}
