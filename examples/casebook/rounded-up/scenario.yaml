# Containers of 1,500 MiB take 2 GiB each.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: submit, app: query, queue: hive, stages: [{count: 10, resources: "1500 MiB, 1 vcore", duration: 1m}]}
  - {op: run, until: 30s}
  - {op: expect, app: query, containers: 5}
  - {op: run}
