# Light and heavy tasks under a power cap, packed through a scheduling window. docs/window.md has the results.
#
#   yarnsim run examples/window.yaml

queues:
  scheduler:
    containers_per_heartbeat: unlimited
  defaults:
    policy: drf
  root:
    queues:
      batch:
        policy: fifo
        window: {size: 4000, policy: max-min}

cluster:
  - {count: 6, node_class: older, resources: "64 GiB, 16 vcores, 250 watts"}
  - {count: 6, node_class: newer, resources: "64 GiB, 16 vcores, 250 watts"}

generators:
  - name: crawl                       # runs out of cores long before it runs out of watts
    count: 20
    rate: 60/min
    queue: batch
    stages:
      - count: 40..120
        resources: 2 GiB, 2 vcores
        watts: 5
        duration: 40s..80s
  - name: encode                      # the reverse, and it comes second
    count: 20
    rate: 60/min
    start: 30s
    queue: batch
    stages:
      - count: 40..120
        resources: 2 GiB, 1 vcore
        watts: 60
        watts_by_class: {older: 60, newer: 45}
        duration: 40s..80s
