# Two datacenters and a slow link: tasks wait a while for a node beside their data, then fetch it.
#
#   yarnsim run examples/affinity.yaml

queues:
  defaults: {policy: drf}

cluster:
  - {name: east, count: 8, resources: "16 GiB, 8 vcores", datacenter: east, machine: main, storage: 40 GiB}
  - {name: west, count: 8, resources: "16 GiB, 8 vcores", datacenter: west, machine: main, storage: 40 GiB}

network: {bandwidth: 20 MiB/s, datacenter_bandwidth: 200 MiB/s}

datasets:
  - {name: clicks, size: 2 GiB, replicas: 3, affinity: {datacenter: east, machine: main}}
  - {name: images, size: 2 GiB, replicas: 3, affinity: {datacenter: west, machine: main}}

generators:
  - name: count
    queue: etl
    count: 30
    rate: 60/h
    stages:
      - count: 10..60
        resources: 2 GiB, 1 vcore
        duration: 30s..1m
        inputs: clicks
        affinity: {datacenter: east, machine: main, wait: 1m}
  - name: label
    queue: etl
    count: 30
    rate: 60/h
    stages:
      - count: 10..60
        resources: 2 GiB, 1 vcore
        duration: 30s..1m
        inputs: images
        affinity: {datacenter: west, machine: main, wait: 1m}
