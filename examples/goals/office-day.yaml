# What the teams of office-day.yaml were promised. docs/what-if.md lists all that a goal can limit.
#
#   yarnsim tune examples/office-day.yaml --queues queues.yaml --goals examples/goals/office-day.yaml

goals:
  - queue: prod.reports
    max_wait: 1m
    max_completion: 10m
  - queue: analytics.adhoc
    p95_wait: 30s
    p95_completion: 9m
