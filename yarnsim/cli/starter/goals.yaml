# What the teams were promised. A command exits with 1 if the proposed queues miss one.
#
#   yarnsim compare queues.yaml prod.weight=2 workload.yaml --goals goals.yaml

goals:
  - queue: prod
    max_completion: 45m
  - queue: adhoc
    p95_wait: 5m
