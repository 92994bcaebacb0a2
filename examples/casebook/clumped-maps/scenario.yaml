# Ten maps land on two of ten nodes.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n2, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n3, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n4, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n5, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n6, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n7, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n8, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n9, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n10, resources: "8 GiB, 8 vcores"}
  - {op: submit, app: ten-maps, queue: jobs, stages: [{count: 10, resources: "1 GiB, 1 vcore", duration: 30s}]}
  - {op: run, until: 1m}
  - op: expect
    events:
      - {event: granted, node: n1}
      - {event: granted, node: n1}
      - {event: granted, node: n2}
      - {event: granted, node: n2}
      - {event: granted, node: n3}
      - {event: granted, node: n3}
      - {event: granted, node: n4}
      - {event: granted, node: n4}
      - {event: granted, node: n5}
      - {event: granted, node: n5}

  # What spreading costs: a large job takes more rounds of heartbeats to start.
  - {op: submit, app: eighty-maps, queue: jobs, stages: [{count: 80, resources: "1 GiB, 1 vcore", duration: 30s}]}
  - {op: run}
