# Spark jobs with a wide stage and a long narrow one, which give idle executors back, beside a service.
#
#   yarnsim run examples/spark.yaml

queues:
  defaults: {policy: drf}

cluster:
  - {count: 12, resources: "32 GiB, 16 vcores"}

jobs:
  - name: store
    queue: services
    am: 1 GiB, 1 vcore
    service: true
    stages:
      - {name: coordinator, count: 3, resources: "2 GiB, 1 vcore", duration: 30m}
      - {name: server, count: 6, resources: "8 GiB, 4 vcores", duration: 30m}

generators:
  - name: model
    queue: analytics
    count: 12
    every: 2m
    am: 2 GiB, 1 vcore
    am_startup: 8s
    spark: {executor: "8 GiB, 4 vcores", dynamic: true}
    stages:
      - {name: features, count: 400, resources: 1 vcore, duration: 10s..30s, duration_per: task}
      - {name: fit, count: 4, resources: 1 vcore, duration: 8m}
