defaults:
  policy: drf

root:
  queues:
    shared: {}
