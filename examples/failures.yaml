# Tasks that fail now and then and nodes that crash: retries keep the jobs alive.
#
#   yarnsim run examples/failures.yaml

queues:
  defaults: {policy: drf}

cluster:
  - {count: 16, resources: "16 GiB, 8 vcores"}

crashes: {rate: 6/h, until: 40m, downtime: 2m..10m}

generators:
  - name: report
    queue: etl
    count: 40
    every: 1m
    am: 1 GiB, 1 vcore
    stages:
      - name: extract
        count: 60
        resources: 2 GiB, 1 vcore
        duration: 20s..80s
        duration_per: task
        fail: {probability: 3%, after: 50%}
        on_failure: retry
        profile: extract
      - {name: merge, count: 4, resources: "4 GiB, 2 vcores", duration: 1m}
