# A cluster that changes under a pipeline: a node drains and saves its data, one shrinks, and a large one joins.
#
#   yarnsim run examples/elasticity.yaml

queues:
  scheduler: {max_allocation: "64 GiB, 16 vcores"}
  defaults: {policy: drf}

cluster:
  - {count: 4, resources: "16 GiB, 8 vcores"}

events:
  - {at: 3m, drain: n0}
  - {at: 4m, resize: n1, to: "8 GiB, 4 vcores"}
  - {at: 15m, add: {name: large, resources: "64 GiB, 16 vcores"}}

jobs:
  - name: pipeline
    queue: etl
    wait_for_nodes: true              # `train` fits on no node until the large one joins
    stages:
      - name: clean
        count: 96
        resources: 2 GiB, 1 vcore
        duration: 2m
        outputs: {name: cleaned, size: 12 GiB}
      - {name: train, resources: "48 GiB, 12 vcores", duration: 5m, inputs: cleaned}
