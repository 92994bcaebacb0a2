# Preemption waits for a cluster that is more than full.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: submit, app: first, queue: a}
  - {op: ask, app: first, count: 8, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 10s}
  - {op: submit, app: second, queue: b}
  - {op: ask, app: second, count: 4, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 2m}
  - {op: expect, app: second, containers: 2}
