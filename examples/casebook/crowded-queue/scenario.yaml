# Ten apps start at once, and all finish late.

queues: queues.yaml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n2, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n3, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n4, resources: "8 GiB, 8 vcores"}
  - op: submit
    app: job-1
    queue: jobs
    am: "1 GiB, 1 vcore"
    stages: &work [{count: 32, resources: "1 GiB, 1 vcore", duration: 60s}]
  - {op: submit, app: job-2, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-3, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-4, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-5, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-6, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-7, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-8, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-9, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: submit, app: job-10, queue: jobs, am: "1 GiB, 1 vcore", stages: *work}
  - {op: run, until: 5m}
  - {op: expect, app: job-1, state: finished}
  - {op: run}
