root:
  queues:
    prod: {}
    adhoc:
      weight: 0.01
