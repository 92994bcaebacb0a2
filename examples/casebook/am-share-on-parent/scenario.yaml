# The scheduler does not start.

queues: queues.xml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: submit, app: job, queue: team.a, am: "1 GiB, 1 vcore", stages: [{resources: "1 GiB, 1 vcore", duration: 30s}]}
  - {op: run}
  - {op: expect, app: job, state: finished}
