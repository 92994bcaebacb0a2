root:
  max_apps: 2
  queues:
    jobs:
      max_am_share: -1
