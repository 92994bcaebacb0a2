# Preemption is on, but the cluster is too idle for it.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "5 GiB, 5 vcores"}
  - {op: add_node, node: n2, resources: "5 GiB, 5 vcores"}
  - {op: submit, app: first, queue: team.a}
  - {op: ask, app: first, count: 8, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 10s}
  - {op: submit, app: second, queue: team.b}
  - {op: ask, app: second, count: 4, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 2m}
  - {op: expect, app: second, containers: 2}
