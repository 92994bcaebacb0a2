# The dashboard's demo uses these queues while there is no queues.yaml. Saving creates that file.

tradeoff: 1  # 1: decide exactly as Hadoop does. 0: always place the container that best fills the node.

scheduler:
  containers_per_heartbeat: dynamic

defaults:
  policy: drf

root:
  queues:
    prod:
      weight: 3
      min: 20%
      queues:
        etl:
          weight: 2
        reports:
          weight: 1
    research:
      weight: 2
    adhoc:
      weight: 1
      max: 50%
