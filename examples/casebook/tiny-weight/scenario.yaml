# An AM waits beside 12 GiB of free memory.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "16 GiB, 16 vcores"}
  - {op: submit, app: nightly, queue: prod, stages: [{count: 4, resources: "1 GiB, 1 vcore", duration: 10m}]}
  - {op: run, until: 5s}
  - {op: submit, app: query, queue: adhoc, am: "1 GiB, 1 vcore", stages: [{resources: "1 GiB, 1 vcore", duration: 30s}]}
  - {op: run, until: 1m}
  - {op: expect, app: query, state: finished}
  - {op: run}
