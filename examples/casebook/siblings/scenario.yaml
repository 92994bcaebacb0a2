# Preemption stops at half of a fair share.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: submit, app: outsider, queue: q1}
  - {op: ask, app: outsider, count: 4, resources: "1 GiB, 1 vcore"}
  - {op: submit, app: first, queue: q2.a}
  - {op: ask, app: first, count: 4, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 10s}
  - {op: submit, app: second, queue: q2.b}
  - {op: ask, app: second, count: 4, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 2m}
  - {op: expect, app: second, containers: 2}
