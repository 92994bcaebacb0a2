# A queue that may run 15 apps runs 5.

queues: queues.xml

steps:
  - {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n2, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n3, resources: "8 GiB, 8 vcores"}
  - {op: add_node, node: n4, resources: "8 GiB, 8 vcores"}
  - op: submit
    app: job-1
    queue: etl
    stages: &work [{count: 1, resources: "1 GiB, 1 vcore", duration: 5m}]
  - {op: submit, app: job-2, queue: etl, stages: *work}
  - {op: submit, app: job-3, queue: etl, stages: *work}
  - {op: submit, app: job-4, queue: etl, stages: *work}
  - {op: submit, app: job-5, queue: etl, stages: *work}
  - {op: submit, app: job-6, queue: etl, stages: *work}
  - {op: submit, app: job-7, queue: etl, stages: *work}
  - {op: submit, app: job-8, queue: etl, stages: *work}
  - {op: submit, app: job-9, queue: etl, stages: *work}
  - {op: submit, app: job-10, queue: etl, stages: *work}
  - {op: submit, app: job-11, queue: etl, stages: *work}
  - {op: submit, app: job-12, queue: etl, stages: *work}
  - {op: submit, app: job-13, queue: etl, stages: *work}
  - {op: submit, app: job-14, queue: etl, stages: *work}
  - {op: submit, app: job-15, queue: etl, stages: *work}
  - {op: submit, app: job-16, queue: etl, stages: *work}
  - {op: submit, app: job-17, queue: etl, stages: *work}
  - {op: submit, app: job-18, queue: etl, stages: *work}
  - {op: submit, app: job-19, queue: etl, stages: *work}
  - {op: submit, app: job-20, queue: etl, stages: *work}
  - {op: run, until: 1m}
  - {op: expect, queue: root.etl, containers: 15}
  - {op: run}
