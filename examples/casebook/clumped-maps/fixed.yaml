scheduler:
  containers_per_heartbeat: 2

root:
  queues:
    jobs: {}
