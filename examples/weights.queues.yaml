defaults:
  policy: drf

root:
  queues:
    prod:
      weight: 3
    dev:
      weight: 1
