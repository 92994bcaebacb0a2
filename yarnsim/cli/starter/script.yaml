# A test of the queues: adhoc stops at half of the node, and prod gets the rest.
#
#   yarnsim replay script.yaml

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}

  - {op: submit, app: query, queue: adhoc}
  - {op: ask, app: query, count: 20, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 10s}
  - {op: expect, queue: root.adhoc, used: "4 GiB, 4 vcores"}

  - {op: submit, app: nightly, queue: prod}
  - {op: ask, app: nightly, count: 20, resources: "1 GiB, 1 vcore"}
  - {op: run, until: 20s}
  - {op: expect, app: nightly, containers: 4}
