root:
  queues:
    jobs:
      max_apps: 3
