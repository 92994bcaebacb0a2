# Five percent of 15 vcores is none.

queues: queues.xml

steps:
  - {op: add_node, node: n1, resources: "32 GiB, 5 vcores"}
  - {op: add_node, node: n2, resources: "32 GiB, 5 vcores"}
  - {op: add_node, node: n3, resources: "32 GiB, 5 vcores"}
  - {op: submit, app: managed, queue: small, am: "1 GiB, 1 vcore", stages: &work [{resources: "1 GiB, 1 vcore", duration: 30s}]}
  - {op: submit, app: unmanaged, queue: small, stages: *work}
  - {op: run}
  - {op: expect, app: managed, state: finished}
  - {op: expect, app: unmanaged, state: finished}
