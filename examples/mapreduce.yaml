# MapReduce on four racks: maps wait a little for a node that holds their block, and reduces start early.
#
#   yarnsim run examples/mapreduce.yaml

queues:
  scheduler: {node_locality_threshold: 0.5, rack_locality_threshold: 0.5}
  defaults: {policy: drf}

cluster:
  - {count: 40, racks: 4, resources: "32 GiB, 16 vcores"}

network: {bandwidth: 10 MiB/s, rack_bandwidth: 25 MiB/s}      # what one transfer gets on a busy network

generators:
  - name: scan
    queue: batch
    count: 60
    every: 10s
    am: 2 GiB, 1 vcore
    am_startup: 4s
    mapreduce: {slow_start: 5%}
    stages:
      - {name: map, count: 4..120, resources: "2 GiB, 1 vcore", duration: 15s..45s, duration_per: task}
      - {name: reduce, count: 2..12, resources: "4 GiB, 1 vcore", duration: 1m..2m}
