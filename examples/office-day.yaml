# A working day: nightly ETL, hourly reports, ad hoc queries, model training and batch work.
#
#   yarnsim run examples/office-day.yaml --queues queues.yaml

cluster:
  - count: 40
    resources: 64 GiB, 16 vcores
    racks: 2
  - name: big
    count: 8
    resources: 256 GiB, 32 vcores

jobs:
  - name: warehouse-load
    submit: 10m
    queue: prod.etl
    user: etl
    am: 2 GiB, 1 vcore
    stages:                           # orders and clicks run side by side
      - {name: orders, count: 900, resources: "4 GiB, 1 vcore", duration: 4m}
      - {name: clicks, count: 2400, resources: "2 GiB, 1 vcore", duration: 90s, after: []}
      - {name: join, count: 300, resources: "8 GiB, 2 vcores", duration: 6m, after: [orders, clicks]}
      - {name: publish, resources: "4 GiB, 1 vcore", duration: 2m}

generators:
  - name: report
    queue: prod.reports
    user: bi
    every: 1h
    until: 8h
    am: 2 GiB, 1 vcore
    stages:
      - {count: 200..400, resources: "4 GiB, 1 vcore", duration: 1m..3m}
      - {count: 20, resources: "8 GiB, 2 vcores", duration: 2m}

  - name: query
    queue: analytics.adhoc
    user: [ana, bo, chen, dee]
    rate: 90/h
    until: 8h
    am: 1 GiB, 1 vcore
    stages:
      - count: {distribution: lognormal, median: 20, p95: 400, max: 3000}
        resources: ["2 GiB, 1 vcore", "4 GiB, 1 vcore"]
        duration: {distribution: lognormal, median: 30s, p95: 2m}
        duration_per: task

  - name: train
    queue: analytics.ml
    user: ml
    rate: 3/h
    until: 8h
    am: 4 GiB, 1 vcore
    stages:
      - {count: 8..32, resources: "24 GiB, 4 vcores", duration: 10m..40m}

  - name: batch
    queue: batch
    user: batch
    rate: 12/h
    until: 8h
    am: 2 GiB, 1 vcore
    stages:
      - count: 50..250
        resources: ["12 GiB, 1 vcore", "2 GiB, 4 vcores"]
        duration: {distribution: exponential, mean: 3m, min: 20s, max: 20m}
