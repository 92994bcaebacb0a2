scheduler:
  min_allocation: 512 MiB

root:
  queues:
    hive: {}
