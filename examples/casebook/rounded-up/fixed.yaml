scheduler:
  min_allocation: 512 MiB
  increment: 512 MiB

root:
  queues:
    hive: {}
