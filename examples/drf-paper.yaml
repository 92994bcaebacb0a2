# The example of the DRF paper (Ghodsi et al., NSDI 2011): both users end with a dominant share of 2/3.
#
#   yarnsim replay examples/drf-paper.yaml

queues: drf-paper.queues.yaml

steps:
  - {op: add_node, node: n1, resources: "18 GiB, 9 vcores"}
  - {op: submit, app: A, queue: shared}
  - {op: submit, app: B, queue: shared}
  - {op: ask, app: A, count: 10, resources: "4 GiB, 1 vcore"}
  - {op: ask, app: B, count: 10, resources: "1 GiB, 3 vcores"}
  - {op: run, until: 10s}

  # `fair` also ends at 3 and 2, but it grants A, B, B, A, A.
  - op: expect
    events:
      - {event: granted, container: A/1}
      - {event: granted, container: B/1}
      - {event: granted, container: A/2}
      - {event: granted, container: B/2}
      - {event: granted, container: A/3}
  - {op: expect, app: A, used: "12 GiB, 3 vcores"}
  - {op: expect, app: B, used: "2 GiB, 6 vcores"}
