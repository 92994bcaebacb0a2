scheduler:
  preemption: true

root:
  fair_share_timeout: 5s
  queues:
    team:
      max: 4 GiB
      queues:
        a: {}
        b: {}
    idle: {}
