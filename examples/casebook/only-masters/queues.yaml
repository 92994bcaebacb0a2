root:
  queues:
    jobs:
      max_am_share: -1
