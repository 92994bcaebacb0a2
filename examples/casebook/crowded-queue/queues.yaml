root:
  queues:
    jobs: {}
