# A script that tests a queue file: prod, of weight 3, wins back three quarters of a node.
#
#   yarnsim replay examples/weights.yaml

queues: weights.queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}

  # With nobody else about, dev may take the whole node.
  - {op: submit, app: experiment, queue: dev}
  - {op: ask, app: experiment, count: 20, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 10s}
  - {op: expect, queue: root.dev, used: "8 GiB, 8 vcores"}

  # prod's share is 6 GiB, but without preemption it has to wait for containers to end.
  - {op: submit, app: billing, queue: prod}
  - {op: ask, app: billing, count: 20, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 20s}
  - {op: expect, queue: root.prod, fair_share: 6 GiB, containers: 0}

  - op: heartbeat
    node: n1
    finished: [experiment/1, experiment/2, experiment/3, experiment/4, experiment/5, experiment/6, experiment/7]
  - {op: run, until: 30s}
  - {op: expect, app: billing, containers: 6}
  - {op: expect, app: experiment, containers: 2}
  - {op: show}
