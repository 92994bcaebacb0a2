root:
  queues:
    prod: {}
    adhoc:
      weight: 0.01
      max_am_share: -1
