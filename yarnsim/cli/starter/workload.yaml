# The work: a large nightly job, and two hours of small queries.
#
#   yarnsim run workload.yaml
#   yarnsim why workload.yaml
#   yarnsim compare queues.yaml adhoc.max=80% workload.yaml

queues: queues.yaml

cluster:
  - count: 10
    resources: 64 GiB, 16 vcores

jobs:
  - name: nightly
    queue: prod
    submit: 10m
    am: 2 GiB, 1 vcore
    stages:
      - {name: extract, count: 1500, resources: "4 GiB, 1 vcore", duration: 90s}
      - {name: load, count: 100, resources: "8 GiB, 2 vcores", duration: 5m}

generators:
  - name: query
    queue: adhoc
    rate: 40/h
    until: 2h
    am: 1 GiB, 1 vcore
    stages:
      - count: 10..150                # drawn anew for each job
        resources: 2 GiB, 1 vcore
        duration: 20s..80s
