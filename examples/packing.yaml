# A backlog of 1,000 varied jobs on nodes with four resources, where packing pays. docs/tradeoff.md has the results.
#
#   yarnsim sweep examples/packing.yaml --vary packing.fitness=short --vary packing.backfill=true

queues:
  scheduler:
    containers_per_heartbeat: unlimited
    max_allocation: 32 GiB, 16 vcores
  defaults:
    policy: drf
  root:
    queues:
      analytics: {}
      etl: {}
      research: {}

cluster:
  - count: 50
    resources: 64 GiB, 16 vcores, 100 disk, 100 network   # disk and network in hundredths of a node's bandwidth

generators:
  - name: job
    count: 1000
    rate: 1000/h                      # faster than the cluster can work them off
    queue: [analytics, etl, research]
    am: 1 GiB, 1 vcore
    stages:
      - count: {distribution: lognormal, median: 30, p95: 400, max: 2000}
        resources: &sizes
          - 2 GiB, 1 vcore, 5 disk, 5 network             # light
          - 4 GiB, 2 vcores, 10 disk, 10 network          # balanced
          - 4 GiB, 6 vcores, 5 disk, 5 network            # bound by CPU
          - 24 GiB, 1 vcore, 5 disk, 5 network            # by memory
          - 4 GiB, 1 vcore, 40 disk, 5 network            # by disk
          - 4 GiB, 1 vcore, 5 disk, 40 network            # by network
        duration: {distribution: lognormal, median: 30s, p95: 2m, max: 10m}
      - count: {distribution: lognormal, median: 5, p95: 50, max: 200}
        resources: *sizes
        duration: {distribution: lognormal, median: 30s, p95: 2m, max: 10m}
