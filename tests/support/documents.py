"""Small inputs of our own kinds, which between them have every numeric field of the model."""

import yaml


def _each(text):
    return list(yaml.safe_load_all(text))


# Two queues contend, so that shares, limits, reservations and preemption all come into play.
USUAL = yaml.safe_load("""
cluster: [{count: 2, resources: {memory: 4096, vcores: 4}, node_class: old, datacenter: east, machine: m}]
queues:
  defaults: {policy: drf}
  scheduler: {preemption: true, wait_before_kill: 1s}
  root: {fair_share_timeout: 2s, queues: {a: {}, b: {}}}
jobs:
  - {name: first, queue: a, am: {memory: 1024}, stages: [{count: 7, resources: {memory: 1024}, duration: 20s}]}
  - {name: second, queue: b, submit: 6s, stages: [{count: 2, resources: {memory: 3072}, duration: 5s}]}
""")

# Each replaces the same keys of USUAL.
WORKLOADS = _each("""
seed: 1
window: {start: 1s, end: 30s}
cluster: [{count: 2, resources: {memory: 4096, vcores: 4, gpu: 1}}]
---
queues:
  tradeoff: 0.5
  packing: {backfill: true, fitness: tetris}
  defaults: {policy: drf, max: {amounts: {memory: 8192}, percents: {vcores: 90}}}
  users: {user: {max_apps: 2}}
  scheduler:
    preemption: true
    size_based_weight: true
    node_locality_threshold: 0.5
    rack_locality_threshold: 0.5
    min_allocation: {memory: 512}
    max_allocation: {memory: 4096}
    increment: {memory: 512, vcores: 1}
  root:
    fair_share_timeout: 2s
    max_child: {amounts: {memory: 2048}}
    queues:
      a: {max: {percents: {"*": 90}}, max_container: {amounts: {memory: 2048}}}
      b: {min: {amounts: {memory: 2048}, percents: {vcores: 50}}, min_share_timeout: 1s}
---
queues:
  root: {queues: {a: {window: {size: 4, switch: task-distribution, ratios: {max-min: 1, bin-packing: 5}}}, b: {}}}
---
jobs:
  - name: plain
    am: {memory: 1024, vcores: 1}
    recorded: {wait: 1s, completion: 9s}
    stages:
      - {count: 2, resources: {memory: 1024, vcores: 1}, duration: [3s, 4s]}
      - {count: 9, resources: {memory: 2048}, duration: 3s}
---
jobs:
  - name: mapreduce
    am: {memory: 1024}
    mapreduce: {slow_start: 0.1}
    stages: [{count: 9, resources: {memory: 1024}, duration: 4s}, {count: 3, resources: {memory: 2048}, duration: 9s}]
---
jobs:
  - name: spark
    am: {memory: 1024}
    spark: {executor: {memory: 2048, vcores: 2}, dynamic: true}
    stages: [{count: 9, resources: {vcores: 1}, duration: 4s}]
---
jobs: [{name: service, service: true, stages: [{count: 2, resources: {memory: 1024}, duration: 30s}]}]
---
jobs:
  - name: failing
    retries: {per_node: 2}
    stages: [{count: 3, resources: {memory: 1024}, duration: 4s, fail: {probability: 0.5, tasks: [1]}}]
---
cluster: [{count: 2, resources: {memory: 4096, vcores: 4, watts: 300}, node_class: old}]
jobs: [{name: hot, stages: [{count: 5, resources: {}, duration: 4s, watts: 100, watts_by_class: {old: 120}}]}]
---
network: {bandwidth: 1 MiB/s}
datasets: [{name: logs, size: 9 MiB}]
jobs:
  - name: reading
    stages:
      - count: 5
        resources: {memory: 2048}
        duration: 4s
        inputs: [logs]
        outputs: [{name: sums, size: 2 MiB}]
        affinity: {wait: 2s}
---
cluster: [{count: 3, resources: {memory: 2048, vcores: 2}, node_class: old}]
jobs:
  - name: planned
    planner: {rebalance: true}
    stages:
      - {name: a, count: 7, resources: {memory: 2048}, duration: 4s, duration_on: {n0: 2s}}
      - {name: b, count: 2, resources: {memory: 1024}, duration: 4s, receives: {a: 200 MiB}}
---
events:
  - {at: 2s, add: {resources: {memory: 4096, vcores: 4}}}
  - {at: 3s, crash: n0, downtime: 5s}
  - {at: 4s, drain: n1, timeout: 5s}
  - {at: 9s, resize: n2, to: {memory: 3072}}
---
crashes: {rate: 300/h, until: 30s, downtime: {distribution: normal, mean: 5s, deviation: 1s}}
---
queues: {root: {queues: {a: {}, b: {}}}}  # with preemption, starving for a century takes minutes
generators:
  - name: steady
    count: 3
    every: {distribution: exponential, mean: 2s}
    queue: {distribution: choice, of: [a, b], weights: [1, 2]}
    am: {memory: 1024}
    stages:
      - count: {distribution: uniform, min: 1, max: 3}
        resources: [{memory: 1024}]
        duration: {distribution: lognormal, median: 2s, p95: 9s}
        duration_per: task
        watts: 0
        watts_by_class: {new: 1}
      - {name: a, resources: {memory: 1024}, duration: {distribution: choice, of: [1s, 2s]}, duration_on: {n0: 1s}}
      - {resources: {memory: 1024}, duration: 1s, receives: {a: 1 MiB}}
---
generators: [{name: random, rate: 600/h, until: 30s, stages: [{resources: {memory: 1024}, duration: 2s}]}]
""")

STEPS = yaml.safe_load("""
- {op: add_node, node: n1, resources: {memory: 4096, vcores: 4}}
- {op: add_node, node: n2, resources: {memory: 4096, vcores: 4}}
- {op: network}
- {op: add_dataset, name: logs, size: 1000000}
- {op: submit, app: manual}
- {op: ask, app: manual, count: 3, resources: {memory: 1024, vcores: 1}, "on": {n1: 2}}
- {op: update}
- {op: heartbeat, node: n1}
- {op: advance, until: 500}
- {op: tradeoff, value: 0.5}
- op: submit
  app: staged
  am: {memory: 1024}
  stages: [{count: 3, resources: {memory: 1024}, duration: 2000, inputs: [logs]}]
- {op: run, until: 4000}
- op: reload
  queues: {root: {queues: {user: {min: {amounts: {memory: 1024}}, max: {percents: {"*": 90}}}}}}
- {op: resize_node, node: n1, resources: {memory: 2048}}
- {op: drain_node, node: n2}
- {op: run, until: 9000}
- op: expect
  queue: root.user
  used: {vcores: 3}
  demand: {vcores: 3}
  fair_share: {vcores: 0}
  steady_share: {vcores: 0}
- {op: finish, app: manual}
- {op: run}
""")
