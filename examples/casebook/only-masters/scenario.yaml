# Four AMs take all four vcores.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "16 GiB, 4 vcores"}
  - op: submit
    app: job-1
    queue: jobs
    am: "1 GiB, 1 vcore"
    stages: &work [{count: 2, resources: "1 GiB, 1 vcore", duration: 30s}]
  - {op: submit, app: job-2, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-3, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-4, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: run}
  - {op: expect, app: job-4, state: finished}
