# Preemption kills an AM, and with it a whole app.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "2 GiB, 2 vcores"}
  - {op: add_node, node: n2, resources: "1 GiB, 1 vcore"}
  - {op: add_node, node: n3, resources: "1 GiB, 1 vcore"}
  - {op: add_node, node: n4, resources: "1 GiB, 1 vcore"}
  - {op: add_node, node: n5, resources: "1 GiB, 1 vcore"}
  - {op: add_node, node: n6, resources: "1 GiB, 1 vcore"}
  - {op: add_node, node: n7, resources: "1 GiB, 1 vcore"}

  # Its AM fills n1, and its tasks the other nodes.
  - {op: submit, app: training, queue: batch, am: "2 GiB, 2 vcores", stages: [{count: 6, resources: "1 GiB, 1 vcore", duration: 1h}]}
  - {op: run, until: 10s}

  # A request for n1 costs a task elsewhere, not the AM.
  - {op: submit, app: urgent, queue: prod}
  - {op: ask, app: urgent, count: 1, resources: "1 GiB, 1 vcore", on: {n1: 1, /default-rack: 1}}
  - {op: run, until: 1m}

  # But nothing else makes room for this one. A count of 0 first clears what is left of the request for n1.
  - {op: ask, app: urgent, count: 0, resources: "1 GiB, 1 vcore"}
  - {op: ask, app: urgent, count: 1, resources: "2 GiB, 2 vcores", priority: 2}
  - {op: run, until: 2m}
  - {op: expect, app: training, state: running}
