# The queues: how the cluster is shared. Change a weight or a limit, and run again.
#
#   yarnsim check queues.yaml --cluster cluster.yaml
#   yarnsim serve workload.yaml

# 1: decide exactly as Hadoop does. 0: always place the container that best fills the node.
tradeoff: 1

scheduler:
  containers_per_heartbeat: dynamic   # up to half of a node's free space

defaults:
  policy: drf                         # share by each queue's dominant resource

root:
  queues:
    prod:
      weight: 3
      min: 160 GiB, 40 vcores         # below this it is served first
    adhoc:
      weight: 1
      max: 50%                        # of the cluster
