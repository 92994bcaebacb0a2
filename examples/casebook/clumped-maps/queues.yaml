scheduler:
  containers_per_heartbeat: unlimited

root:
  queues:
    jobs: {}
