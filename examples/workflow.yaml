# A pipeline on three classes of node, with data on its edges. HEFT plans it; the fair scheduler grants it.
#
#   yarnsim plan examples/workflow.yaml
#   yarnsim run examples/workflow.yaml

queues:
  defaults: {policy: drf}

cluster:
  - {name: old, count: 4, resources: "16 GiB, 4 vcores", speed: 0.5}
  - {name: new, count: 2, resources: "16 GiB, 4 vcores", speed: 1.5}
  - {name: gpu, count: 1, resources: "32 GiB, 4 vcores", node_class: accelerated}

network: {bandwidth: 50 MiB/s}

jobs:
  - name: survey
    planner: heft
    am: 1 GiB, 1 vcore
    stages:
      - {name: fetch, resources: "2 GiB, 1 vcore", duration: 1m}
      - name: calibrate
        count: 12
        resources: 4 GiB, 1 vcore
        duration: 4m
        receives: {fetch: 1 GiB}
      - name: classify
        count: 2
        resources: 8 GiB, 2 vcores
        duration: 10m
        duration_on: {accelerated: 2m}
        receives: {calibrate: 3 GiB}
      - name: mosaic
        resources: 8 GiB, 4 vcores
        duration: 5m
        receives: {calibrate: 6 GiB}
      - name: preview
        count: 6
        resources: 2 GiB, 1 vcore
        duration: 3m
        receives: {fetch: 200 MiB}
      - name: publish
        resources: 2 GiB, 1 vcore
        duration: 1m
        after: preview
        receives: {classify: 100 MiB, mosaic: 4 GiB}
